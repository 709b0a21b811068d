import { posix } from "node:path";
import { list, unseen } from "../text.js";
import type { ForeignShell } from "../types.js";

const READS_ANYWHERE = "git rg grep ls cat head tail wc pwd cd echo";

const READS: Record<ForeignShell, ReadonlySet<string>> = {
  powershell: new Set(
    list(`${READS_ANYWHERE} get-childitem gci dir get-content gc type get-item get-location set-location test-path
      resolve-path select-string sls findstr select-object select sort-object measure-object format-list format-table
      out-string write-output`),
  ),
  cmd: new Set(list(`${READS_ANYWHERE} dir type findstr where`)),
  other: new Set(list(READS_ANYWHERE)),
};

/** Whether a program is on the short list of reads. One that the table knows must be a read there too. */
export function isListedRead(name: string, shell: ForeignShell): boolean {
  return READS[shell].has(name);
}

/** What a cmdlet or one of cmd's commands was given. */
interface Given {
  /** What it acts on. */
  paths: string[];
  /** Where that goes, for a command that moves or copies. */
  destination: string;
  /** `-r` and `-f` as `rm` spells them, and `-a` as `tee` does. */
  flags: string[];
}

interface Equivalent {
  names: string;
  /** Its last operand is a destination. */
  transfers?: boolean;
  words(given: Given): string[];
}

const EQUIVALENTS: Equivalent[] = [
  { names: "remove-item ri rm del erase rd rmdir", words: ({ flags, paths }) => ["rm", ...flags, "--", ...paths] },
  {
    names: "move-item mi mv move",
    transfers: true,
    words: ({ paths, destination }) => ["mv", "--", ...paths, destination],
  },
  {
    names: "rename-item rni ren rename",
    transfers: true,
    words: ({ paths: [path = ""], destination }) => ["mv", "-T", "--", path, `${posix.dirname(path)}/${destination}`],
  },
  {
    names: "copy-item cpi cp copy xcopy",
    transfers: true,
    words: ({ flags, paths, destination }) => ["cp", ...flags, "--", ...paths, destination],
  },
  {
    // A second operand is the text to write.
    names: "set-content out-file tee-object export-csv",
    words: ({ flags, paths: [path = unseen("the file")] }) => [
      "tee",
      ...flags.filter((flag) => flag === "-a"),
      "--",
      path,
    ],
  },
  { names: "add-content ac new-item ni", words: ({ paths: [path = unseen("the file")] }) => ["tee", "-a", "--", path] },
  { names: "clear-content clc", words: ({ paths: [path = unseen("the file")] }) => ["truncate", "-s0", "--", path] },
  { names: "mkdir md", words: ({ paths }) => ["mkdir", "--", ...paths] },
  { names: "set-location sl chdir cd", words: ({ paths }) => ["cd", "--", ...paths] },
  { names: "push-location pushd", words: ({ paths }) => ["pushd", "--", ...paths] },
  { names: "pop-location", words: () => ["popd"] },
];

const BY_NAME = new Map(EQUIVALENTS.flatMap((entry) => list(entry.names).map((name) => [name, entry] as const)));

const PATH_PARAMETERS = list("-path -literalpath -filepath");
const DESTINATION_PARAMETERS = list("-destination -newname");
const OTHER_VALUED_PARAMETERS = list(
  "-name -value -encoding -itemtype -type -filter -include -exclude -erroraction -ea -inputobject -width -depth -variable",
);

/** The POSIX command that changes the same files as a cmdlet or one of cmd's commands. `piped` are paths piped in. */
export function posixEquivalent(
  name: string,
  args: string[],
  shell: ForeignShell,
  piped: string[],
): string[] | undefined {
  const equivalent = shell === "other" ? undefined : BY_NAME.get(name);
  if (!equivalent) return undefined;
  if (args.some((arg) => /^-whatif$/i.test(arg))) return ["true"];

  const { paths, destination, flags } = readArguments(args, shell);
  const last = equivalent.transfers ? (destination ?? paths.pop()) : undefined;
  const given = { paths, destination: last ?? ".", flags };

  // A pipe passes on some of what lies in those paths, and seldom all of it.
  const [program] = equivalent.words(given);
  if (program === "rm" && paths.length === 0) return ["rm", "--", ...piped, unseen("what is piped in")];

  return equivalent.words(given);
}

/** Sorts the arguments of a cmdlet or of one of cmd's commands. */
export function readArguments(
  args: string[],
  shell: ForeignShell,
): { paths: string[]; destination: string | undefined; flags: string[] } {
  const named: string[] = [];
  const operands: string[] = [];
  const flags: string[] = [];
  let destination: string | undefined;
  let itemName: string | undefined;

  const rest = args.flatMap((arg) => (/^-\w+:./.test(arg) ? arg.split(/:(.*)/s, 2) : arg)).values();
  for (const arg of rest) {
    const option = arg.toLowerCase();
    // PowerShell takes any start of a parameter's name.
    const isOneOf = (names: string[]): boolean => names.some((name) => name.startsWith(option));

    if (shell === "cmd" && /^(\/-?[a-z](:\S*)?)+$/.test(option)) {
      if (option.includes("/s")) flags.push("-r");
      if (/\/[qf]/.test(option)) flags.push("-f");
    } else if (shell === "cmd" || !/^-./.test(arg)) operands.push(arg);
    else if (/^-(rf|fr)$/.test(option)) flags.push("-r", "-f");
    else if (isOneOf(["-recurse"])) flags.push("-r");
    else if (option === "-append") flags.push("-a");
    else if (isOneOf(["-force"])) flags.push("-f");
    else if (isOneOf(PATH_PARAMETERS)) named.push(rest.next().value ?? "");
    else if (isOneOf(DESTINATION_PARAMETERS)) destination = rest.next().value;
    else if (option === "-name") itemName = rest.next().value;
    else if (isOneOf(OTHER_VALUED_PARAMETERS)) rest.next();
  }

  // PowerShell reads a backslash as a separator on every system.
  const slashed = (path: string): string => path.replaceAll("\\", "/");
  const paths = [...named, ...operands].map(slashed);

  return {
    paths: itemName ? [`${paths[0] ?? "."}/${slashed(itemName)}`] : paths,
    destination: destination && slashed(destination),
    // With a filter, only some of a folder goes.
    flags: args.some((arg) => /^-(filter|include)$/i.test(arg)) ? [] : flags,
  };
}
