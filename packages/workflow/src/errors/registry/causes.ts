import { digest, excerpt } from "@idumb/core";
import { bucketsOf } from "../../buckets.js";
import type { Diagnostic } from "../report.js";
import { headlineOf } from "./identity.js";

export interface Cause {
  kind: "import" | "name" | "sorry" | "shape";
  /** Equal for the same cause in every build. */
  key: string;
  /** One line. */
  text: string;
}

function causeOf(kind: Cause["kind"], subject: string, text: string): Cause {
  return { kind, key: `${kind}:${digest(subject)}`, text: excerpt(text, 160) };
}

function ownCause({ code, message, unknownName, severity }: Diagnostic): Cause {
  if (code === "sorry") return causeOf("sorry", "", "Proofs left unfinished with `sorry`");
  if (unknownName) return causeOf("name", unknownName, `Unknown name \`${unknownName}\``);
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
  const byFile = bucketsOf(failures, ({ file }) => file);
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
