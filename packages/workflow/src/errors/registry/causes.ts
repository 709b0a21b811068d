import { digest, excerpt } from "@idumb/core";
import { bucketsOf } from "../../buckets.js";
import { type Diagnostic, isTestRunner } from "../report.js";
import { headlineOf } from "./identity.js";

export interface Cause {
  kind: "import" | "name" | "sorry" | "shape" | "rule" | "test";
  /** Equal for the same cause in every build. */
  key: string;
  /** One line. */
  text: string;
  /** Tells causes with one key apart within a build. It changes when lines move, so it is never stored. */
  place?: string;
}

function causeOf(kind: Cause["kind"], subject: string, text: string): Cause {
  return { kind, key: `${kind}:${digest(subject)}`, text: excerpt(text, 160) };
}

/** Tests share a cause when one line throws for them all, or when they are cases of one assertion. */
function testCause({ file, line, test, message, thrownAt, checker }: Diagnostic): Cause {
  const headline = headlineOf(message);

  if (thrownAt) {
    const type = /^[\w.]+(?=:|$| \[)/.exec(headline)?.[0];
    const cause = causeOf("test", `${thrownAt.file} ${type}`, `${excerpt(headline, 110)} in ${thrownAt.file}`);
    return { ...cause, place: String(thrownAt.line) };
  }

  // Go and Rust give only the line that failed, which may be in a helper that unrelated tests call.
  const owner = line === 0 || checker === "cargo test" ? test : checker === "go test" ? test?.split("/")[0] : "";
  const cause = causeOf("test", file, `${excerpt(test ?? file, 80)}: ${headline}`);
  return { ...cause, place: `${line} ${owner}` };
}

function ownCause(diagnostic: Diagnostic): Cause {
  const { code, message, unknownName, severity, checker, file } = diagnostic;

  if (code === "sorry") return causeOf("sorry", "", "Proofs left unfinished with `sorry`");
  if (unknownName) return causeOf("name", unknownName, `Unknown name \`${unknownName}\``);
  if (isTestRunner(checker)) return testCause(diagnostic);
  if (checker && code === "syntax") return causeOf("rule", `syntax ${file}`, `Syntax error in ${file}`);
  if (checker && code && checker !== "mypy") return causeOf("rule", `${checker} ${code}`, `${checker}: ${code}`);

  const shape = headlineOf(message.slice(0, 1000))
    .replace(/`[^`]*`|"[^"]*"|(?<!\w)'.*?'(?!\w)|‘[^’]*’/g, "…")
    .replace(/\b\d+\b/g, "N")
    .replace(/:$/, "");
  const text = [code, shape].filter(Boolean).join(": ") || "No message";
  return causeOf("shape", `${severity} ${text.toLowerCase()}`, text);
}

/** Gives the root cause of any diagnostic of this build, following failed imports to where they start. */
export function causeFinder(diagnostics: Diagnostic[]): (diagnostic: Diagnostic) => Cause {
  // An import error leads its file's list, since it explains the rest.
  const failures = diagnostics
    .filter(({ severity }) => severity === "error")
    .sort((a, b) => Number(!a.missingImport) - Number(!b.missingImport));
  const byModule = bucketsOf(failures, ({ module }) => module ?? "");
  // In Python and JavaScript, a failed import does not make other names unknown.
  const byFile = bucketsOf(
    failures.filter(({ checker }) => !checker),
    ({ file }) => file,
  );
  const roots = new Map<string, Cause>();

  const rootOf = (start: string): Cause => {
    const chain = new Set<string>();
    let name = start;
    while (!roots.has(name) && !chain.has(name)) {
      chain.add(name);
      name = byModule.get(name)?.[0]?.missingImport || name;
    }
    const failure = byModule.get(name)?.[0];
    const root: Cause =
      roots.get(name) ??
      (failure && !failure.missingImport
        ? { ...ownCause(failure), kind: "import" }
        : causeOf("import", name, failure ? `Import cycle through \`${name}\`` : `Missing import \`${name}\``));
    for (const link of chain) roots.set(link, root);
    return root;
  };

  return (diagnostic) => {
    const missing =
      diagnostic.missingImport || (diagnostic.unknownName && byFile.get(diagnostic.file)?.[0]?.missingImport);
    return missing ? rootOf(missing) : ownCause(diagnostic);
  };
}
