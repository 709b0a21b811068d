import { maskSecrets } from "../secrets.js";
import type { Settings } from "../settings/schema.js";
import type { FileKind } from "./file-kinds.js";
import { applyMasks, type SecretSpan, tidySpans } from "./masks.js";
import { Placeholders } from "./placeholders.js";
import { type Reach, SecretFiles } from "./secret-files.js";
import { findTokens } from "./tokens.js";
import { escapeRegExp, type Secret } from "./values.js";

type KnownSpan = SecretSpan & { secret: Secret };

/** One project's secrets, and where a text has them. They are held in memory only. Making it reads nothing. */
export class ProjectSecrets {
  private readonly placeholders: Placeholders;
  private current: { settings: Settings["secrets"]; files: SecretFiles } | undefined;

  constructor(
    private readonly root: string,
    private readonly readSettings: () => Settings["secrets"],
    private readonly onProblem: (message: string) => void,
  ) {
    this.placeholders = new Placeholders(root);
  }

  get isEnabled(): boolean {
    return this.readSettings().enabled;
  }

  /** What kind of secret file an absolute path names, if any. */
  kindOf(path: string): FileKind | undefined {
    return this.files.kindOf(path);
  }

  /** Takes note of absolute paths that a call names, since a secret file among them may lie anywhere. */
  mention(paths: readonly string[]): void {
    this.files.mention(paths);
  }

  /** Brings the known values up to date with the disk. `near` is cheap enough for every call. */
  look(reach: Reach): void {
    this.files.look(reach);
  }

  /** The known values and the tokens in a text, as of the last look. git runs only for a new token or phrase. */
  async find(text: string): Promise<SecretSpan[]> {
    const { files } = this;
    const known = knownIn(text, files);
    const covered = new Set(known.map(({ start, end }) => `${start}-${end}`));
    const tokens = findTokens(text).filter(({ start, end, sample }) => {
      return !covered.has(`${start}-${end}`) && !files.exceptedTokens.has(sample);
    });

    const placeholders = await this.placeholders.among(tokens.map(({ sample }) => sample));
    const realTokens = tokens.filter(({ sample }) => !placeholders.has(sample));

    return tidySpans(text, [...(await this.withoutPlaceholders(known)), ...realTokens]);
  }

  /** The names of the known values in a text, leaving out those that are common enough to be there by chance. */
  async namesIn(text: string): Promise<string[]> {
    const distinctive = knownIn(text, this.files).filter(({ secret }) => secret.lead === undefined);
    const real = await this.withoutPlaceholders(distinctive);

    return [...new Set(real.map(({ name }) => name))];
  }

  /** For what iDumb stores, where hiding too much costs nothing: known values, tokens, and all that `maskSecrets` hides. */
  maskRecord(text: string): string {
    const known = this.isEnabled ? knownIn(text, this.files) : [];
    const spans = tidySpans(text, [...known, ...findTokens(text)]);

    return maskSecrets(applyMasks(text, spans, () => "[masked]"));
  }

  private async withoutPlaceholders(spans: readonly KnownSpan[]): Promise<KnownSpan[]> {
    const doubtful = spans.filter(({ secret }) => secret.mayBePlaceholder && secret.lead === undefined);
    const placeholders = await this.placeholders.among(doubtful.map(({ secret }) => secret.value));

    return spans.filter(({ secret }) => !(secret.mayBePlaceholder && placeholders.has(secret.value)));
  }

  /** Other settings mean other files, so all is then read anew. */
  private get files(): SecretFiles {
    const settings = this.readSettings();
    const { current, root, onProblem } = this;
    if (current && (current.settings === settings || JSON.stringify(current.settings) === JSON.stringify(settings))) {
      return current.files;
    }

    const files = new SecretFiles(root, settings, onProblem);
    this.current = { settings, files };
    files.look("all");
    return files;
  }
}

function knownIn(text: string, { secrets }: SecretFiles): KnownSpan[] {
  const spans: KnownSpan[] = [];

  for (const secret of secrets.values()) {
    // A tool that answers in JSON escapes quotes and backslashes.
    const { value, name, lead } = secret;
    const spellings = /["\\]/.test(value) ? [value, JSON.stringify(value).slice(1, -1)] : [value];

    for (const spelling of spellings) {
      for (const start of startsOf(spelling, text, lead)) {
        spans.push({ start, end: start + spelling.length, name, secret });
      }
    }
  }
  return spans;
}

function startsOf(value: string, text: string, lead: string | undefined): number[] {
  if (!text.includes(value)) return [];

  if (lead !== undefined) {
    const besideName = new RegExp(String.raw`${lead}${escapeRegExp(value)}(?![\w-])`, "g");
    return [...text.matchAll(besideName)].map(({ 0: match, index }) => index + match.length - value.length);
  }

  const starts: number[] = [];
  for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + value.length)) starts.push(at);
  return starts;
}
