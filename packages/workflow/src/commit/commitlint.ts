import { join } from "node:path";
import { namesIn, readerOf } from "../board/files.js";

const CONFIG = /^(?:\.commitlintrc(?:\.(?:json|ya?ml|[cm]?[jt]s))?|commitlint\.config\.[cm]?[jt]s)$/;
const MAX_BYTES = 1024 * 1024;
const MAX_RULE_CHARS = 4000;
const TOKEN = /\/\/.*|\/\*[\s\S]*?\*\/|#.*|"[^"\n]*"|'[^'\n]*'|\.{3}|[\w@][\w@./-]*|[:{}()]/g;
const OFF = /^(?:0|\w+\.Disabled)$/;

/** A rule such as `[2, "always", ["feat", "fix"]]`. */
export interface LintRule {
  isOff: boolean;
  isNever: boolean;
  /** Empty if code computes them. */
  values: string[];
}

export interface CommitlintConfig {
  /** The name of each preset and rule that it has is somewhere in this. */
  text: string;
  rule(name: string): LintRule | undefined;
}

/**
 * The repository's commitlint config. Running it would run the project's code, so its rules are picked out of the
 * text, which serves JSON, YAML and JavaScript alike.
 */
export async function readCommitlint(root: string): Promise<CommitlintConfig | undefined> {
  const read = (path: string): Promise<string | undefined> => readerOf(root)(path, MAX_BYTES).catch(() => undefined);

  const inManifest = configInManifest(await read("package.json"));
  const paths = ["", ".config/"].flatMap((folder) =>
    namesIn(join(root, folder))
      .filter((name) => CONFIG.test(name))
      .map((name) => folder + name),
  );
  const written = inManifest ?? (paths[0] && (await read(paths[0])));
  if (!written) return undefined;

  const isScript = !inManifest && /[jt]s$/.test(paths[0] ?? "");
  const text = written.replace(/^[ \t]*(?:\/\/|#).*/gm, "");
  return { text, rule: (name) => ruleIn(text, name, isScript) };
}

function configInManifest(text: string | undefined): string | undefined {
  try {
    const { commitlint } = JSON.parse(text?.trim() ?? "") as { commitlint?: unknown };
    return typeof commitlint === "object" ? JSON.stringify(commitlint) : undefined;
  } catch {
    return undefined;
  }
}

function ruleIn(text: string, name: string, isScript: boolean): LintRule | undefined {
  const key = new RegExp(`(?<![\\w-])${name}["']?\\s*:`).exec(text);
  if (!key) return undefined;

  const start = key.index + key[0].length;
  const tokens = (text.slice(start, start + MAX_RULE_CHARS).match(TOKEN) ?? []).filter((token) => !/^[/#]/.test(token));

  // The rule ends at the next key, or with the object that holds it.
  const end = tokens.findIndex((token, index) => token === "}" || tokens[index + 1] === ":");
  const [level = "", when = "", ...values] = end < 0 ? tokens : tokens.slice(0, end);

  const isLiteral = (token: string): boolean => /^["'\d]/.test(token);
  const isComputed = isScript && !values.every((token) => isLiteral(token) || /^(?:as|const)$/.test(token));
  const literals = isScript ? values.filter(isLiteral) : values;

  return {
    isOff: OFF.test(level),
    isNever: when.includes("never"),
    values: isComputed ? [] : literals.map((token) => token.replace(/^["']|["']$/g, "")),
  };
}
