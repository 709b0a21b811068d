import {
  always,
  type Entry,
  INLINE,
  options,
  READS,
  type Rule,
  UNKNOWN,
  type Verdict,
  wrapper,
  wraps,
} from "../rule.js";
import { GLOB, shown } from "../text.js";
import type { ForeignShell } from "../types.js";

/** The code is searched for what rules forbid, but starting such a shell is never a read. */
function startsShell(shell: ForeignShell, code: string[]): Verdict {
  return { ...UNKNOWN, runs: [{ code: shown(code.join(" ")), shell }] };
}

function codeAfter(flag: RegExp, shell: ForeignShell): Rule {
  return (args) => {
    const at = args.findIndex((arg) => flag.test(arg));
    if (at >= 0) return startsShell(shell, args.slice(at + 1));
    if (shell !== "powershell") return UNKNOWN;

    // Windows PowerShell takes its operands for a command.
    const { operands } = options(args, "", true);
    return args.some((arg) => /^-(e|ec|enc\w*)$/i.test(arg)) ? INLINE : startsShell(shell, operands);
  };
}

export const OTHER_SHELLS: Entry[] = [
  {
    names: "powershell pwsh",
    rule: codeAfter(/^-c(ommand)?$/i, "powershell"),
    writes: ["pwsh -NoProfile -Command 'Remove-Item a'", "powershell.exe 'del a'"],
    unknown: ["pwsh -c ls", "pwsh -File a.ps1", "pwsh -EncodedCommand bABzAA=="],
  },
  {
    names: "invoke-expression iex",
    rule: (args) => startsShell("powershell", args),
    writes: ["iex 'del a'"],
  },
  // Git Bash needs the slash doubled.
  { names: "cmd", rule: codeAfter(/^\/\/?[ck]$/i, "cmd"), writes: ["cmd //c del a"], unknown: ["cmd /c dir"] },
  { names: "fish nu csh tcsh", rule: codeAfter(/^-l?c$/, "other"), writes: ["fish -c 'rm a'"], unknown: ["nu a.nu"] },
  {
    names: "noglob",
    rule: (args) => wraps(args.map((arg) => arg.replaceAll(GLOB, ""))),
    reads: ["noglob ls *"],
    writes: ["noglob rm a"],
  },
  { names: "nocorrect -", rule: wrapper(), reads: ["nocorrect ls"], writes: ["nocorrect rm a", "ls; - rm a"] },
  { names: "repeat", rule: wrapper("", 1), reads: ["repeat 2 ls"], writes: ["repeat 2 rm a"] },
  { names: "chdir whence where", rule: always(READS), reads: ["whence -p git"] },
];
