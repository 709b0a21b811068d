import {
  always,
  byFlag,
  type Entry,
  options,
  outputs,
  READS,
  type Rule,
  type Run,
  UNKNOWN,
  wraps,
  writes,
} from "../rule.js";
import { isUnseen, shown, unseen } from "../text.js";

const FIND_VALUED = /^-(i?name|i?path|i?regex|i?wholename|i?lname|printf|newer|type|size|perm|user|group)$/;

/** Programs that are started on found files get an unseen argument; `find DIR -delete` names the folder. */
const find: Rule = (args) => {
  const rest = args.slice(
    Math.max(
      0,
      args.findIndex((arg) => !/^-[HLPEx]$/.test(arg)),
    ),
  );
  const end = rest.findIndex((arg) => /^[-(!]/.test(arg));
  const roots = end < 0 ? rest : rest.slice(0, end);
  const runs: Run[] = [];
  const files: string[] = [];
  let deletes = false;
  for (let i = 0; i < rest.length; i++) {
    const arg = rest[i] ?? "";
    if (FIND_VALUED.test(arg)) i++;
    else if (arg === "-delete") deletes = true;
    else if (/^-(fprint[0f]?|fls)$/.test(arg)) files.push(rest[++i] ?? "");
    else if (/^-(exec|ok)(dir)?$/.test(arg)) {
      const words: string[] = [];
      while (++i < rest.length && rest[i] !== ";" && !(rest[i] === "+" && rest[i - 1] === "{}")) {
        words.push((rest[i] ?? "").replaceAll("{}", unseen("{}")));
      }
      runs.push({ words, folder: arg.endsWith("dir") ? unseen("{}") : undefined });
    }
  }
  const trees = roots.length > 0 ? roots : ["."];
  return { ...(deletes ? writes("-delete removes files", { trees, paths: files }) : outputs(files)), runs };
};

const fd: Rule = (args) => {
  const at = args.findIndex((arg) => /^(-[HIiuasFgLp]*[xX]|--exec(-batch)?)$/.test(arg));
  if (at < 0) return options(args, "-e -t -E -d").has("-x -X --exec --exec-batch") ? UNKNOWN : READS;
  const words = args.slice(at + 1).map((arg) => arg.replace(/\{[/.]{0,2}\}/g, unseen));
  if (words.slice(0, -1).includes(";")) return UNKNOWN;
  return { ...READS, runs: [{ words: words.some(isUnseen) ? words : [...words, unseen("{}")] }] };
};

export const XARGS_VALUED = "-I -J -n -P -L -s -d -E -a --max-args --max-procs --delimiter --arg-file";

const xargs: Rule = (args) => {
  const { operands, values, has } = options(args, XARGS_VALUED, true);
  if (operands.length === 0) return READS;
  const token = values("-I -J --replace")[0] ?? (has("-i --replace") ? "{}" : undefined);
  return wraps(
    token ? operands.map((word) => word.replaceAll(token, () => unseen(token))) : [...operands, unseen("{}")],
  );
};

export const PARALLEL_VALUED =
  "-j --jobs -P -n -N -L -I -a --arg-file -d --delimiter --colsep --timeout --delay --joblog --halt --results --retries -S";

/** It hands its command to a shell and can run Perl, so it is never a read. */
const parallel: Rule = (args) => {
  const { operands, has } = options(args, PARALLEL_VALUED, true);
  if (has("--dry-run --dryrun")) return UNKNOWN;

  const end = operands.findIndex((word) => /^:::/.test(word));
  if (end === 0) return { ...UNKNOWN, runs: operands.slice(1).map((code) => ({ code: shown(code) })) };

  const code = shown((end < 0 ? operands : operands.slice(0, end)).join(" "));
  const filled = code.replace(/\{\d*[/.]{0,2}\}/g, "$ITEM");
  return code === "" ? UNKNOWN : { ...UNKNOWN, runs: [{ code: filled === code ? `${code} $ITEM` : filled }] };
};

export const SEARCH: Entry[] = [
  { names: "grep egrep fgrep ggrep", rule: always(READS), reads: ["grep -rn 'rm -rf' ."], writes: ["grep a b >> c"] },
  {
    names: "rg ag ack",
    rule: byFlag({ "--pre --hostname-bin --pager": UNKNOWN }, READS, "-e -g"),
    reads: ["rg -n a"],
    unknown: ["rg --pre ./x a"],
  },
  {
    names: "find",
    rule: find,
    reads: ["find . -name -delete", "find . -exec wc {} +"],
    writes: ["find . -delete", "find . -exec rm {} \\;", "find . -fprint a"],
  },
  { names: "fd fdfind", rule: fd, reads: ["fd -e tsx", "fd a -x wc"], writes: ["fd a -x rm"] },
  { names: "parallel", rule: parallel, unknown: ["ls | parallel wc"], writes: ["parallel -j2 'rm {}' ::: a b"] },
  { names: "xargs", rule: xargs, reads: ["ls | xargs -n 1 wc"], writes: ["ls | xargs -I{} rm {}"] },
];
