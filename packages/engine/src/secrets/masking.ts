import { applyMasks, digest, type SecretSpan, SessionCache } from "@idumb/core";
import { withoutPrivateLines } from "../calls/private-results.js";
import { inheritIfFork } from "../forks.js";
import { inTurn } from "../memory.js";
import { journal, type Runtime, stateOf } from "../runtime.js";
import type { CallRef, OpenCall } from "../session-state.js";
import { pathsInResult, pathsInText } from "./mentions.js";
import { addSentMasks, readSentMasks, type SentMask, spansOfText } from "./sent-masks.js";
import { mapStrings, stringsIn } from "./strings.js";

/** A part of a request that neither the model nor the user wrote: a result, a command's output, an attached file. */
export interface Outgoing {
  /** It stays the same for as long as the host keeps the part. */
  id: string;
  /** Plain data. Every string in it is masked. */
  data: unknown;
  /** A reply of the model's follows it, so it has been sent before. */
  isAnswered: boolean;
  /** What made it, such as the command, where `data` does not tell. */
  source?: string | undefined;
}

interface Text {
  key: string;
  text: string;
  part: Outgoing;
}

const NOTE =
  "SECRET_HIDDEN: iDumb masked secret values in this result. The real ones are in place, so programs can use them. An edit of their file may keep a mask as it is.";

const DATA_URL = /^data:[\w/+.-]+;base64,/;

/** How much of a text's start may name the file or the command that it came from. */
const HEADING_CHARS = 300;

/**
 * Keeps secrets from the model. A result is masked before the host stores it. What reaches the history by another way
 * is masked in each request, and always as it was the first time, so that no later secret changes the prefix.
 * No method rejects: after a fault, which is reported, the text goes as it is.
 */
export class Masking {
  /** By session and key, the masks of each text that this engine has sent. */
  private readonly sent = new SessionCache(() => new Map<string, readonly SecretSpan[]>());

  constructor(private readonly runtime: Runtime) {}

  /** Call it before `afterTool`. It also drops the lines of private files. The note is for the end of the result. */
  async maskResult<T>({ session, id }: CallRef, data: T): Promise<{ data: T; note?: string }> {
    const { runtime } = this;
    const call = stateOf(runtime, session).openCalls.find((open) => open.id === id);

    const filtered =
      call && (await runtime.faults.attempt("private files", () => withoutPrivateLines(runtime, session, call, data)));
    if (!filtered) return this.maskSecrets(session, call, data);

    const masked = await this.maskSecrets(session, call, filtered.data);
    return { data: masked.data, note: masked.note ? `${filtered.note}\n${masked.note}` : filtered.note };
  }

  private async maskSecrets<T>(
    session: string,
    call: OpenCall | undefined,
    data: T,
  ): Promise<{ data: T; note?: string }> {
    const { workspace, faults, directory } = this.runtime;
    const cwd = call?.use.kind === "shell" ? call.use.cwd : directory;

    const masked = await faults.attempt("secrets", () => {
      const paths = workspace.secrets.isEnabled ? stringsIn(data).flatMap((text) => pathsInResult(text, cwd)) : [];
      return this.mask(data, paths, onlyReads(call) ? "near" : "wide");
    });
    if (masked === undefined || masked === data) return { data };

    const message = `Masked secrets in the result of ${call?.use.tool ?? "a tool"}`;
    await journal(this.runtime, session, { type: "masking", code: "SECRET_HIDDEN", agent: call?.agent, message });
    return { data: masked, note: NOTE };
  }

  /** Masks what the host is about to store beside the user's words. `sources` may name the files that it came from. */
  async maskAttached<T>(data: T, sources: readonly string[]): Promise<T> {
    const { faults, directory } = this.runtime;
    const paths = sources.flatMap((source) => pathsInText(source, directory));

    return (await faults.attempt("secrets", () => this.mask(data, paths, "wide"))) ?? data;
  }

  /**
   * Gives the new data of the parts that need masks, by id. A summariser's request ends the prefix, so there even what
   * was sent before it became a secret is masked.
   */
  async maskRequest(session: string, parts: readonly Outgoing[], isForSummary = false): Promise<Map<string, unknown>> {
    const { faults, memory } = this.runtime;
    const work = (): Promise<Map<string, unknown>> => this.maskParts(session, parts, isForSummary);

    return (await faults.attempt("secrets", () => inTurn(memory, `masks of ${session}`, work))) ?? new Map();
  }

  private async mask<T>(data: T, paths: readonly string[], reach: "near" | "wide"): Promise<T> {
    const { secrets } = this.runtime.workspace;
    if (!secrets.isEnabled) return data;

    secrets.mention(paths);
    secrets.look(reach);

    const masked = new Map<string, string>();
    for (const text of new Set(stringsIn(data))) masked.set(text, await this.maskText(text));
    return mapStrings(data, (text) => masked.get(text) ?? text);
  }

  private async maskText(text: string): Promise<string> {
    return applyMasks(text, await this.spansIn(text));
  }

  private async spansIn(text: string): Promise<SecretSpan[]> {
    const { secrets } = this.runtime.workspace;

    // An image's bytes could look like a token by chance, and a mask would spoil them.
    const isEncodedFile = text.length > 10_000 && !/[^A-Za-z\d+/=]/.test(text.replace(DATA_URL, ""));

    return secrets.isEnabled && !isEncodedFile ? secrets.find(text) : [];
  }

  private async maskParts(
    session: string,
    parts: readonly Outgoing[],
    isForSummary: boolean,
  ): Promise<Map<string, unknown>> {
    const sent = this.sent.get(session);
    const texts = parts.flatMap((part) => {
      return stringsIn(part.data).map((text, at) => ({ key: keyOf(part, at, text), text, part }));
    });

    const fresh = texts.filter(({ key }) => !sent.has(key));
    if (fresh.length > 0) await this.decide(session, fresh, sent);

    const changed = new Map<string, unknown>();
    for (const part of parts) {
      let at = 0;
      let data = mapStrings(part.data, (text) => applyMasks(text, sent.get(keyOf(part, at++, text)) ?? []));

      if (isForSummary) data = await this.maskAgain(data);
      if (data !== part.data) changed.set(part.id, data);
    }
    return changed;
  }

  private async maskAgain(data: unknown): Promise<unknown> {
    const masked: string[] = [];
    for (const text of stringsIn(data)) masked.push(await this.maskText(text));

    let at = 0;
    return mapStrings(data, (text) => masked[at++] ?? text);
  }

  /** Settles the masks of texts that this engine has not sent yet, and stores those that are new. */
  private async decide(session: string, fresh: Text[], sent: Map<string, readonly SecretSpan[]>): Promise<void> {
    const { workspace, faults, directory } = this.runtime;
    const past = sent.size === 0 ? await faults.attempt("secrets", () => this.pastOf(session)) : undefined;
    const stored = new Map(past?.masks.map(({ key, spans }) => [key, spans]));

    const wasSent = ({ key, part }: Text): boolean => stored.has(key) || (part.isAnswered && past?.hasSent === true);
    for (const { key } of fresh.filter(wasSent)) sent.set(key, stored.get(key) ?? []);

    const unsent = fresh.filter((text) => !wasSent(text));
    if (workspace.secrets.isEnabled) {
      const headings = unsent.map(({ part, text }) => part.source ?? text.slice(0, HEADING_CHARS));
      workspace.secrets.mention(headings.flatMap((heading) => pathsInText(heading, directory)));
      workspace.secrets.look("near");
    }

    const added: SentMask[] = [];
    for (const { key, text } of unsent) {
      const spans = spansOfText(past?.masks ?? [], text) ?? (await this.spansIn(text));

      sent.set(key, spans);
      if (spans.length > 0) added.push({ key, digest: digest(text), spans });
    }
    if (added.length > 0) await faults.attempt("secrets", () => addSentMasks(workspace, session, added));
  }

  /** What an earlier process knew. A session has a frozen block once one of its requests has gone through iDumb. */
  private async pastOf(session: string): Promise<{ masks: SentMask[]; hasSent: boolean }> {
    const { workspace } = this.runtime;
    if (!stateOf(this.runtime, session).parent) await inheritIfFork(this.runtime, session);

    const { frozen } = await workspace.session(session).record.read();
    return { masks: await readSentMasks(workspace, session), hasSent: frozen !== undefined };
  }
}

/** The length tells a text from one that has since taken its place. */
function keyOf({ id }: Outgoing, at: number, text: string): string {
  return `${id}#${at}:${text.length}`;
}

function onlyReads(call: OpenCall | undefined): boolean {
  return call?.watched?.mayWrite === false && call.check === undefined && call.use.kind !== "other";
}
