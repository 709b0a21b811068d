import type { Invocation } from "../../../shell/rehearsal/world.js";
import { options, type Run } from "../../../shell/rule.js";
import { enter } from "../../../shell/scope.js";
import { fillUnseen, isUnseen, shown } from "../../../shell/text.js";
import type { Program, Programs, Scene } from "../scene.js";
import { CALLS, type CallKind } from "./calls.js";
import { type Language, readSource, readUntil, receiverBefore, type Source, splitAt } from "./source.js";
import { Values } from "./values.js";

const MAX_CALLS = 200;
const READS_FILE = /\bread(_text|_bytes|lines|FileSync|File|TextFile\w*)?\b|\bload\(|file_get_contents/;
const MAKES_TEMPORARY = /tempfile|mkdtemp|tmpdir|Tempfile|File::Temp|makeTemp/;
/** Stands in a shell's code for a piece that is not known. */
const UNKNOWN_PIECE = "$(unknown)";

interface FoundCall {
  kind: CallKind;
  index: number;
  /** The expressions that it is given, with a method's path first. */
  args: string[];
}

function callsIn({ language, code }: Source): FoundCall[] {
  const calls = Object.entries(CALLS[language]).flatMap(([kind, pattern]) =>
    [...code.matchAll(pattern)].slice(0, MAX_CALLS).map(({ 0: name, index }): FoundCall => {
      const end = index + name.length;
      const opening = /^\s?\(/.exec(code.slice(end, end + 2))?.[0];

      // Perl and Ruby need no brackets, and Perl may put the list after the call.
      const bare = (): string =>
        readUntil(code, end, ";\n").replace(/^\s*(\$_\s*)?for(each)?\b|\s(or|and|if|unless|\|\|)\s.*/gs, "");
      const args = splitAt(opening ? readUntil(code, end + opening.length) : bare(), ",");

      return {
        kind: kind as CallKind,
        index,
        args: name.startsWith(".") ? [receiverBefore(code, index), ...args] : args,
      };
    }),
  );
  return calls.sort((a, b) => a.index - b.index);
}

/** Other spellings of the calls that `CALLS` knows. */
function respelled(text: string, language: Language): string {
  if (language === "php") return text.replace(/array_map\(\s*['"]unlink['"]\s*,/g, "unlink(");

  const alias = language === "python" && /\bimport os as (\w+)/.exec(text)?.[1];
  return alias ? text.replace(new RegExp(String.raw`\b${alias}\.`, "g"), "os.") : text;
}

/** The commands that would do what a program's calls do to files. */
function runsIn(source: Source, argv: string[], { at }: Invocation, scene: Scene): Run[] {
  const { language, code, strings } = source;
  const values = new Values(source, argv, at, scene);
  const runs: Run[] = [];

  // A program that reads files and writes them is taken to edit them, as `sed -i` does.
  const isEditor = READS_FILE.test(code);
  const takesList = language === "perl" || language === "ruby";
  const suffixes = [...code.matchAll(/(?<!(?:not |!)[\w.]{0,40})\.ends[wW]ith\((§\d+)\)/g)].flatMap(([, text = ""]) =>
    values.of(text, 0),
  );

  for (const { kind, index, args } of callsIn(source)) {
    const valuesOf = (expressions: string[]): string[] => expressions.flatMap((text) => values.of(text, index));
    const run = (...words: string[]): number => runs.push({ words, folder: values.at.cwd });
    const plain = args.filter((arg) => !/^\w+\s*(=|:(?!:))|^\{/.test(arg));
    const [first = "", second = ""] = plain.length > 0 ? plain : args.map((arg) => arg.replace(/^\w+\s*=/, ""));

    if (kind === "removes" || kind === "removesTree") {
      const named = valuesOf(takesList && plain.length > 0 ? plain : [first]);
      const paths = first.startsWith("§") ? named : narrowed(named, suffixes, code);
      run("rm", kind === "removes" ? "-f" : "-rf", "--", ...paths);
    } else if (kind === "writes" && !isEditor) {
      run("tee", "--", ...valuesOf([first]));
    } else if (kind === "opens" && !isEditor) {
      run(
        "tee",
        "--",
        ...openedToWrite(
          args.map((arg) => valuesOf([arg.replace(/^mode\s*=/, "")])),
          language,
        ),
      );
    } else if (kind === "moves" || kind === "copies") {
      const paths = valuesOf([first, second]);
      if (paths.length === 2) run(kind === "moves" ? "mv" : "cp", "--", ...paths);
    } else if (kind === "enters") {
      values.at = { ...at, cwd: enter(valuesOf([first]).join(), values.at) };
    } else if (kind === "runs") {
      const isList = first.startsWith("[") || second.startsWith("[") || (takesList && plain.length > 1);
      if (isList) run(...valuesOf(takesList || second.startsWith("[") ? plain : [first]));
      else for (const line of valuesOf([first])) run("sh", "-c", fillUnseen(line, UNKNOWN_PIECE));
    }
  }

  for (const [number, { quote, prefix }] of [...strings.entries()]) {
    if (language === "javascript" || (quote !== "`" && prefix !== "qx")) continue;
    for (const line of values.of(`§${number}`, code.length)) runs.push({ code: fillUnseen(line, UNKNOWN_PIECE) });
  }
  return runs;
}

/** Leaves out what a test of the name's ending would spare, and unknown paths where the code makes temporary ones. */
function narrowed(paths: string[], suffixes: string[], code: string): string[] {
  return paths.flatMap((path) => {
    if (isUnseen(path) && MAKES_TEMPORARY.test(code)) return [];
    if (suffixes.length === 0) return path;

    return isUnseen(path)
      ? suffixes.map((suffix) => path + suffix)
      : suffixes.some((suffix) => path.endsWith(suffix))
        ? path
        : [];
  });
}

function openedToWrite([first = [], [mode = ""] = [], third = []]: string[][], language: Language): string[] {
  if (language !== "perl") return mode.startsWith("w") ? first : [];
  if (mode === ">") return third;

  return /^>[^>]/.test(mode) ? [mode.slice(1).trim()] : [];
}

/** `flags` hand it code, and `valued` lists its other flags that take a value. */
const interpreter =
  (language: Language, flags: string, valued = ""): Program =>
  (invocation, scene) => {
    const { name, args, input } = invocation;
    const spelled =
      name === "deno" && args[0] === "eval"
        ? ["-e", args.at(-1) ?? ""]
        : args.map((arg) => (arg === "-pe" ? "-e" : arg));
    const { operands, values, has } = options(spelled, `${flags} ${valued}`, true);

    const readsInput = !has("-m") && (operands.length === 0 || operands[0] === "-");
    const text = has(flags) ? values(flags).join("\n") : readsInput ? input : undefined;
    if (text === undefined) return undefined;

    scene.hasUnseenChanges = true;
    const argv = operands.filter((word) => word !== "-").flatMap((word) => scene.glob(word, invocation.at));
    const source = readSource(respelled(isUnseen(text) ? text : shown(text), language), language);
    return { runs: runsIn(source, argv, invocation, scene) };
  };

/** Only a command that is written out whole. */
const awk: Program = ({ args }) => {
  const lines = [...args.join("\n").matchAll(/\bsystem\s*\(\s*"([^"\\]*)"\s*\)/g)];
  return lines.length > 0 ? { runs: lines.map(([, line = ""]) => ({ code: shown(line) })) } : undefined;
};

export const INTERPRETERS: Programs = {
  "awk gawk mawk": awk,
  "python py pypy": interpreter("python", "-c", "-m -W -X"),
  "node nodejs tsx ts-node bun deno": interpreter(
    "javascript",
    "-e -p --eval --print",
    "-r --require --import --input-type",
  ),
  perl: interpreter("perl", "-e -E", "-M -I -m -F"),
  ruby: interpreter("ruby", "-e", "-r -I"),
  php: interpreter("php", "-r", "-d"),
};
