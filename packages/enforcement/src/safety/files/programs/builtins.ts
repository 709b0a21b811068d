import { posix } from "node:path";
import { outputOf } from "../../../shell/output.js";
import type { Position } from "../../../shell/rehearsal/world.js";
import { options } from "../../../shell/rule.js";
import { enter } from "../../../shell/scope.js";
import { hasMarks, isUnseen } from "../../../shell/text.js";
import type { Program, Programs, Scene } from "../scene.js";

function holds(args: string[], at: Position, scene: Scene): boolean | undefined {
  const [first = "", second = "", third = ""] = args;
  if (args.some(hasMarks)) return undefined;

  if (first === "!" && args.length <= 4) {
    const inner = holds(args.slice(1), at, scene);
    return inner === undefined ? undefined : !inner;
  }
  if (args.length <= 1) return first !== "";
  if (args.length === 3 && /^(==?|!=)$/.test(second) && !/[*?[]/.test(third))
    return (first === third) === (second !== "!=");
  if (args.length !== 2) return undefined;

  if (first === "-n" || first === "-z") return (second === "") === (first === "-z");
  if (!/^-[edf]$/.test(first)) return undefined;
  if (second === "") return false;

  const path = scene.opened(second, at);
  const kind = path === undefined ? undefined : scene.disk.kind(path);
  if (!kind) return path === undefined || scene.hasUnseenChanges ? undefined : false;
  return first === "-e" || (kind === "folder") === (first === "-d");
}

const test: Program = ({ name, args, at }, scene) => ({
  output: "",
  succeeds: holds(name === "[" ? args.slice(0, -1) : args, at, scene),
});

const cd: Program = ({ args, at }, scene) => {
  const [folder = "-"] = options(args).operands;
  const path = folder === "-" ? undefined : enter(folder, at);
  if (path === undefined) return { output: "" };

  const isThere = scene.disk.isFolder(scene.disk.locate(path));
  return { output: "", succeeds: isThere || (scene.hasUnseenChanges ? undefined : false) };
};

const mkdir: Program = ({ args, at }, scene) => {
  for (const word of options(args, "-m --mode").operands) {
    let path = scene.path(word, at);
    if (path === undefined) scene.hasUnseenChanges = true;

    const missing: string[] = [];
    for (; path !== undefined && path.length > 3 && !scene.disk.kind(path); path = posix.dirname(path))
      missing.unshift(path);
    for (const folder of missing) scene.disk.make(folder, "folder");
  }
  return { output: "" };
};

const mktemp: Program = ({ args, at }, scene) => {
  const { operands, has, values } = options(args, "-p --suffix");
  const [template] = operands;

  const temporary = scene.setting.environment.TMPDIR || "/tmp";
  const isTemporary = template === undefined || has("-t --tmpdir") || isUnseen(template);
  const folder = values("-p --tmpdir")[0] ?? (isTemporary ? temporary : posix.dirname(template));

  const word = `${isUnseen(folder) ? temporary : folder}/${scene.freshName()}`;
  const path = scene.path(word, at);
  if (path !== undefined) scene.disk.make(path, has("-d --directory") ? "folder" : "file");
  return { output: `${word}\n` };
};

const print: Program = ({ name, args, at, isHeard }, scene) => ({
  output: isHeard ? outputOf({ words: [name, ...args.flatMap((word) => scene.glob(word, at))] }) : undefined,
});

/** Prints something about its first operand. */
const describes =
  (describe: (operands: string[], at: Position, scene: Scene) => string | undefined): Program =>
  ({ args, at }, scene) => {
    const text = args.some(hasMarks) ? undefined : describe(options(args).operands, at, scene);
    return { output: text === undefined ? undefined : `${text}\n` };
  };

const seq = describes((operands) => {
  const [from = 0, to = 0] = (operands.length === 1 ? ["1", ...operands] : operands).map(Number);
  const length = to - from + 1;

  return operands.length <= 2 && length <= 1000 ? Array.from({ length }, (_, i) => from + i).join("\n") : undefined;
});

export const BUILTINS: Programs = {
  "test [ [[": test,
  "cd pushd": cd,
  "echo printf": print,
  ": true": () => ({ output: "", succeeds: true }),
  false: () => ({ output: "", succeeds: false }),
  "export local set shopt popd sleep": () => ({ output: "" }),
  pwd: describes((_, at) => at.cwd),
  dirname: describes(([path = ""]) => posix.dirname(path)),
  basename: describes(([path = "", suffix]) => posix.basename(path, suffix)),
  "realpath readlink": describes(([path = ""], at, scene) => scene.opened(path, at)),
  printenv: describes(([name = ""], _, scene) => scene.setting.environment[name]),
  "whoami logname": describes((_, __, { setting }) => setting.environment.USER),
  which: describes(([name]) => `/usr/bin/${name}`),
  date: describes(([format = ""], _, scene) => (/%[sSNT]/.test(format) ? scene.freshName() : undefined)),
  command: (invocation, scene) =>
    invocation.args[0] === "-v" ? describes(([name]) => name)(invocation, scene) : undefined,
  uuidgen: describes((_, __, scene) => scene.freshName()),
  mkdir,
  mktemp,
  seq,
};
