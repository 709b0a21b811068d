import { readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, resolve, sep } from "node:path";
import picomatch from "picomatch";
import type { Settings } from "../settings/schema.js";
import { stampFrom } from "../storage/stamp.js";
import { decodeText } from "../text.js";
import { type FileKind, kindByName } from "./file-kinds.js";
import { FolderWatch } from "./folders.js";
import { isTestOrDoc } from "./placeholders.js";
import { readSecrets } from "./readers.js";
import { findTokens } from "./tokens.js";
import type { Secret } from "./values.js";

/** How many folders a look for new files covers, nearest to the root first. */
const FOLDERS = { near: 16, wide: 1000, all: 20_000 };
export type Reach = keyof typeof FOLDERS;

const MAX_FILE_BYTES = 1024 * 1024;
const MAX_SECRETS = 10_000;
/** Past this many, a file is checked for changes only by a wide look, or when a call names it. */
const NEAR_FILES = 64;
const MAX_MENTIONS = 24;

/** Finds a project's secret files and keeps their values. A value stays known after its file has changed or gone. */
export class SecretFiles {
  readonly secrets = new Map<string, Secret>();
  /** The tokens in those of `secrets.except` that calls have named. */
  readonly exceptedTokens = new Set<string>();

  private readonly stamps = new Map<string, string | undefined>();
  /** What calls have lately named, which need not exist yet: files, and folders to be listed. */
  private readonly mentions = new Map<string, "file" | "folder">();
  private readonly folders = new FolderWatch((path) => this.add(path));
  private readonly isListed: (name: string) => boolean;
  private readonly isExcepted: (name: string) => boolean;

  constructor(
    private readonly root: string,
    private readonly settings: Settings["secrets"],
    private readonly onProblem: (message: string) => void,
  ) {
    this.isListed = this.matcherOf(settings.files);
    this.isExcepted = this.matcherOf(settings.except);
  }

  kindOf(path: string): FileKind | undefined {
    const name = this.nameOf(path);
    if (this.isExcepted(name)) return undefined;

    const kind = kindByName(`/${name}`);
    if (!this.isListed(name)) return kind;
    return kind === "env" || /(^|\/)\.env/.test(name) ? "env" : "listed";
  }

  /** Takes note of absolute paths and globs that a call names, for the looks that follow. Any other word costs no I/O. */
  mention(paths: readonly string[]): void {
    for (const path of paths) {
      if (this.isExcepted(this.nameOf(path))) this.remember(path, "file");
      else if (/[*?]/.test(basename(path))) this.remember(dirname(path), "folder");
      else if (this.kindOf(path)) this.remember(path, "file");
    }
  }

  /** Reads the secret files that are new or have changed. */
  look(reach: Reach): void {
    this.folders.walk(this.root, FOLDERS[reach]);
    if (reach !== "near") this.lookAtListed();

    for (const [path, type] of this.mentions) {
      if (type === "folder") this.folders.walk(path, 1);
      else this.read(path);
    }

    const known = [...this.stamps.keys()];
    for (const path of reach === "near" ? known.slice(0, NEAR_FILES) : known) this.read(path);
  }

  /** `secrets.files` can name places that the walk leaves out, or that lie outside the project. */
  private lookAtListed(): void {
    for (const glob of this.settings.files) {
      const { base, isGlob } = picomatch.scan(withHome(glob));
      const path = resolve(this.root, base);
      if (path === this.root) continue;

      if (!isGlob) this.add(path);
      this.folders.walk(path, FOLDERS.wide);
    }
  }

  private remember(path: string, type: "file" | "folder"): void {
    this.mentions.delete(path);
    this.mentions.set(path, type);

    const [oldest] = this.mentions;
    if (!oldest || this.mentions.size <= MAX_MENTIONS) return;

    // One call can name more than are kept, so each has its look before it goes.
    this.mentions.delete(oldest[0]);
    if (oldest[1] === "file") this.read(oldest[0]);
    else this.folders.walk(oldest[0], 1);
  }

  private add(path: string): void {
    if (!this.stamps.has(path) && this.kindOf(path)) this.read(path);
  }

  private read(path: string): void {
    const text = this.textIfChanged(path);
    if (text === undefined) return;

    const kind = this.kindOf(path);
    if (!kind) {
      for (const { sample } of findTokens(text)) this.exceptedTokens.add(sample);
      return;
    }

    const name = this.nameOf(path);
    const isFixture = !isAbsolute(name) && isTestOrDoc(name) && !this.isListed(name);
    for (const secret of readSecrets(kind, basename(path), text)) {
      this.keep(isFixture ? { ...secret, mayBePlaceholder: true } : secret);
    }
  }

  private keep(secret: Secret): void {
    const key = `${secret.lead}\n${secret.value}`;
    const known = this.secrets.get(key);

    if (known) known.mayBePlaceholder &&= secret.mayBePlaceholder;
    else if (this.secrets.size < MAX_SECRETS) this.secrets.set(key, secret);
    else
      this.onProblem(
        `Only the first ${MAX_SECRETS} secret values are masked. Narrow them with /idumb:config secrets.except <glob>.`,
      );
  }

  private textIfChanged(path: string): string | undefined {
    try {
      const stats = statSync(path, { throwIfNoEntry: false });
      // Reading a pipe could wait for ever, and would take its content from the program it is meant for.
      if (!stats?.isFile()) return undefined;

      const stamp = stampFrom(stats);
      if (stamp !== undefined && stamp === this.stamps.get(path)) return undefined;
      this.stamps.set(path, stamp);

      if (stats.size <= MAX_FILE_BYTES) return decodeText(readFileSync(path));
      if (this.kindOf(path)) this.onProblem(`${this.nameOf(path)} is over 1 MiB, so its values are not masked.`);
    } catch {
      // The agent's tools run as the same user, so they cannot read it either.
    }
    return undefined;
  }

  /** With `/` between its parts, and from the root if it lies in the project. */
  private nameOf(path: string): string {
    const name = path.startsWith(this.root + sep) ? path.slice(this.root.length + 1) : path;
    return name.replaceAll(sep, "/");
  }

  /** As in .gitignore, a glob with no slash holds in every folder, and a folder stands for all in it. */
  private matcherOf(globs: readonly string[]): (name: string) => boolean {
    const patterns = globs.flatMap((written) => {
      const glob = withHome(written.trim()).replace(/\/$/, "");
      if (glob === "") return [];

      const anchored = /^(\.\.?)?\//.test(glob) ? this.nameOf(resolve(this.root, glob)) : glob;
      const pattern = glob.includes("/") ? anchored : `**/${glob}`;
      return [pattern, `${pattern}/**`];
    });

    return patterns.length > 0 ? picomatch(patterns, { dot: true, nocase: true }) : () => false;
  }
}

function withHome(glob: string): string {
  return glob.replace(/^~(?=\/)/, () => homedir().replaceAll(sep, "/"));
}
