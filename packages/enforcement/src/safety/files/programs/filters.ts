import type { Invocation } from "../../../shell/rehearsal/world.js";
import { options } from "../../../shell/rule.js";
import { hasMarks, isUnseen } from "../../../shell/text.js";
import type { Program, Programs, Scene } from "../scene.js";
import { type Dialect, toRegExp } from "./patterns.js";
import { filesUnder } from "./walk.js";

const MAX_LINE = 300;

export const asOutput = (lines: readonly string[], end = "\n"): string => lines.map((line) => line + end).join("");

/** The text of the files that a program is given, or else its input. */
function textOf(files: string[], { at, input }: Invocation, scene: Scene): string | undefined {
  if (files.length === 0) return input;

  const words = scene.setting.needsListings ? files.flatMap((word) => scene.glob(word, at)) : undefined;
  const texts = words?.map((word) => (word === "/dev/null" ? "" : scene.read(word, at)));
  return texts?.includes(undefined) ? undefined : texts?.join("");
}

type Given = ReturnType<typeof options>;

/** A program that turns lines into lines. The first `scripts` operands are no files. */
const filter =
  (valued: string, change: (lines: string[], given: Given) => string[] | undefined, scripts = 0): Program =>
  (invocation, scene) => {
    if (!invocation.isHeard || invocation.args.some(isUnseen)) return undefined;

    const given = options(
      invocation.args.map((arg) => arg.replace(/^-(?=\d+$)/, "-n")),
      valued,
    );
    const end = given.has("-z") ? "\0" : "\n";
    const text = textOf(given.operands.slice(scripts), invocation, scene);

    const lines = text === undefined ? undefined : change(text.split(end).filter(Boolean), given);
    return lines && { output: asOutput(lines, end) };
  };

const head = filter("-n -c", (lines, { has, values }) =>
  has("-c") ? undefined : lines.slice(0, Number(values("-n")[0] ?? 10)),
);

const tail = filter("-n -c", (lines, { has, values }) => {
  const [count = "10"] = values("-n");
  return has("-c") ? undefined : lines.slice(count.startsWith("+") ? Number(count) - 1 : -Math.abs(Number(count)));
});

const sort = filter("-k -t -o", (lines, { has }) => (has("-r") ? lines.sort().reverse() : lines.sort()));

const cut = filter("-d -f -c", (lines, { values }) => {
  const [, from, dash, to] = /^(\d+)(-?)(\d*)$/.exec(values("-f -c")[0] ?? "") ?? [];
  if (from === undefined) return undefined;

  const delimiter = values("-c").length > 0 ? "" : (values("-d")[0] ?? "\t");
  const end = dash ? Number(to) || undefined : Number(from);
  return lines.map((line) =>
    line
      .split(delimiter)
      .slice(Number(from) - 1, end)
      .join(delimiter),
  );
});

/** Only a script that prints one field. */
const awk = filter(
  "-F",
  (lines, { operands: [script = ""], has }) => {
    const [, field] = /^\{ ?print \$([1-9]|NF);? ?\}$/.exec(script) ?? [];
    if (field === undefined || has("-F")) return undefined;

    return lines.map(
      (line) =>
        line
          .trim()
          .split(/\s+/)
          .at(field === "NF" ? -1 : Number(field) - 1) ?? "",
    );
  },
  1,
);

/** Only a plain substitution. */
const sed = filter(
  "",
  (lines, { operands: [script = ""], has }) => {
    const [, from, to = "", flags, ...more] = script.startsWith("s") ? script.split(script.charAt(1)) : [];
    const isPlain = from && /^g?$/.test(flags ?? "?") && more.length === 0 && !to.includes("\\") && !has("-n -i");
    const pattern = isPlain ? toRegExp(from, has("-E -r") ? "extended" : "basic", flags) : undefined;

    return pattern && lines.map((line) => line.replace(pattern, (match) => to.replaceAll("&", () => match)));
  },
  1,
);

const tr: Program = ({ args, input }) => {
  const [from, to = ""] = args.map((arg) => arg.replace(/^\\n$/, "\n").replace(/^\\0+$/, "\0"));
  return from?.length === 1 && to.length === 1 ? { output: input?.replaceAll(from, to) } : undefined;
};

const base64: Program = ({ args, input }) => {
  const decodes = /^(-d|-D|--decode)$/.test(args.join(" "));
  return decodes && input && !hasMarks(input) ? { output: Buffer.from(input, "base64").toString() } : undefined;
};

const GREP_VALUED = "-e -f -m -A -B -C -g -t --regexp --include --exclude --exclude-dir --glob --type";

/** Filters lines, or with `-l` lists files. Where a pattern cannot be tried, everything is taken to pass. */
const grep: Program = (invocation, scene) => {
  const { name, args, at, isHeard } = invocation;
  const { operands, has, values } = options(args, GREP_VALUED);
  if (!isHeard || !scene.setting.needsListings || has("-o -c -n -f")) return undefined;

  const isRipgrep = name === "rg";
  const isFixed = name === "fgrep" || has("-F --fixed-strings");
  const dialect: Dialect = isFixed ? "fixed" : name !== "grep" || has("-E -P") ? "extended" : "basic";
  const words = has("-e --regexp --files") ? values("-e --regexp") : operands.splice(0, 1);
  const patterns = words.map((word) => toRegExp(word, dialect, has("-i") ? "i" : ""));

  const isInverted = has("-v --invert-match");
  const isWholeLine = has("-x");
  const canTry = !patterns.includes(undefined) && !has("-w");
  const matches = (line: string): boolean | undefined => {
    if (!canTry || hasMarks(line) || line.length > MAX_LINE) return undefined;
    return (
      patterns.some((pattern) => (isWholeLine ? pattern?.exec(line)?.[0] === line : pattern?.test(line))) !== isInverted
    );
  };

  const listsOthers = has("--files-without-match") || (!isRipgrep && has("-L"));
  if (!listsOthers && !has("-l --files-with-matches --files")) {
    const end = has("-z") ? "\0" : "\n";
    const lines = textOf(operands, invocation, scene)?.split(end).filter(Boolean);
    return (
      lines && {
        output: asOutput(
          lines.filter((line) => matches(line) !== false),
          end,
        ),
      }
    );
  }

  const files = filesUnder(operands, at, scene, {
    names: values("--include -g --glob").filter((glob) => !glob.startsWith("!")),
    skipped: [...values("--exclude --exclude-dir"), ...(isRipgrep && !has("--hidden") ? [".*"] : [])],
    maxDepth: isRipgrep || has("-r -R --recursive") ? Infinity : 0,
  });
  const listed = files?.filter(({ word, kind }) => {
    if (kind !== "file") return false;

    const answers = has("--files") ? undefined : scene.read(word, at)?.split("\n").map(matches);
    if (!answers) return true;
    return listsOthers ? !answers.includes(true) : answers.some((answer) => answer !== false);
  });

  return (
    listed && {
      output: asOutput(
        listed.map(({ word }) => word),
        has("-Z -0 --null") ? "\0" : "\n",
      ),
    }
  );
};

export const FILTERS: Programs = {
  cat: (invocation, scene) => ({
    output: invocation.isHeard ? textOf(options(invocation.args).operands, invocation, scene) : "",
  }),
  "grep egrep fgrep rg": grep,
  uniq: filter("", (lines, { has }) => (has("-c") ? undefined : lines)),
  tac: filter("", (lines) => lines.reverse()),
  awk,
  base64,
  cut,
  head,
  sed,
  sort,
  tail,
  tr,
};
