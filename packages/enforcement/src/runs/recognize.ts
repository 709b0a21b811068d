import type { Step } from "../shell/index.js";
import { options } from "../shell/rule.js";
import { list } from "../shell/text.js";
import { narrows, runsNoCheck } from "./arguments.js";
import { coverageOfFile, type Named, namesOtherWork } from "./names.js";
import { coverageOfProgram } from "./programs.js";
import { taskRequestOf } from "./tasks.js";
import type { Coverage } from "./types.js";
import { unwrap } from "./wrappers.js";

const INTERPRETER = /^((ba|da|z|k)?sh|python|node|tsx|ts-node|bun|ruby|perl|pwsh|powershell)$/;
const SCRIPT_FILE = /\.(sh|bash|py|[cm]?[jt]s|rb|pl|php|ps1)$/;
/** Wrappers that the gate has taken off, and that run a command again and again. */
const REPEATER = /^(watch|nodemon|entr|watchexec) /;
/** A wrapper that starts its command in one member of a workspace. */
const IN_MEMBER = /^(pnpm|yarn|npm|bun|uv run) (\S{1,40} )?(-F|--filter|(--)?workspace|--package)[ =]/;
const TASK_OR_PROGRAM = /^(pdm|pipenv|rye|pixi|hatch) run /;

/** What the words of one step say. */
export type Recognized =
  /** A test runner, a compiler or a linter. */
  | ({ type: "program" } & Coverage)
  /** A task or a script, which may turn out to check more or less than its name says. */
  | { type: "script"; named: Named[]; isNarrow: boolean }
  /** It lists, watches, serves or installs. */
  | { type: "other-work" }
  /** Shell code that a wrapper runs, as in `docker compose run app sh -c "npm test"`. */
  | { type: "code"; code: string };

const OTHER_WORK: Recognized = { type: "other-work" };

export function recognize({ words, spellings }: Pick<Step, "words" | "spellings">): Recognized | undefined {
  if (words.length === 0) return undefined;

  const hasPath = spellings.some((spelling) => spelling.split(" ", 1)[0]?.endsWith(`/${words[0]}`));
  const command = unwrap(words);

  // `pdm run test` starts a task, and `pdm run pytest` a program.
  const asTask = spellings.find((spelling) => TASK_OR_PROGRAM.test(spelling));
  const found = recognizeCommand(command, hasPath) ?? recognizeCommand(asTask ? list(asTask) : words, false);
  if (!found || found.type === "code" || found.type === "other-work") return found;

  const isRepeated = spellings.some((spelling) => REPEATER.test(spelling));
  if (isRepeated || runsNoCheck(command.slice(1))) return OTHER_WORK;

  return { ...found, isNarrow: found.isNarrow || spellings.some((spelling) => IN_MEMBER.test(spelling)) };
}

function recognizeCommand(words: string[], hasPath: boolean): Recognized | undefined {
  const [program = "", ...args] = words;

  const known = asProgram(words);
  if (known) return known;

  if (INTERPRETER.test(program)) {
    const { operands, has } = options(args, "-o -r --require --import -W -X -I", true);
    const [script = "", ...rest] = operands;

    if (program.endsWith("sh") && has("-c")) return { type: "code", code: script };
    if (has("-c -e -p -n --eval --check") && program !== "bun") return undefined;
    if (program !== "bun" || SCRIPT_FILE.test(script)) return asScript(script, rest);
  }

  const request = taskRequestOf(words);
  if (!request) return hasPath || SCRIPT_FILE.test(program) ? asScript(program, args) : undefined;

  // `pnpm --filter a exec vitest` and `yarn jest` start a program. A bare name may be a script as well.
  const { named, isNarrow, isOtherWork, command = [] } = request;
  const inner = unwrap(/^(exec|dlx|x)$/.test(command[0] ?? "") ? command.slice(1) : command);
  if (/^(turbo|nx|lerna)$/.test(inner[0] ?? "")) {
    return recognizeCommand(args.slice(args.indexOf(inner[0] ?? "")), false);
  }

  return asProgram(inner) ?? (isOtherWork ? OTHER_WORK : { type: "script", named, isNarrow });
}

function asProgram(words: string[]): Recognized | undefined {
  const coverage = coverageOfProgram(words);

  return coverage === "none" ? OTHER_WORK : coverage && { type: "program", ...coverage };
}

function asScript(path: string, args: string[]): Recognized | undefined {
  const base = path.split(/[\\/]/).at(-1) ?? "";
  const known = base === "manage.py" ? asProgram([base, ...args]) : undefined;
  if (known) return known;

  const named = coverageOfFile(base);
  if (!named && namesOtherWork(base)) return OTHER_WORK;

  return { type: "script", named: named ? [named] : [], isNarrow: named !== undefined && narrows(args) };
}
