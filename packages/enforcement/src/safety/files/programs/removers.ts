import { options } from "../../../shell/rule.js";
import { GLOB, isUnseen, shown } from "../../../shell/text.js";
import type { Program, Programs } from "../scene.js";
import { noteHooksSwitchedOff } from "./git-hooks.js";

const rm: Program = ({ args, at }, scene) => {
  const { operands, has } = options(args);
  const isRecursive = has("-r -R --recursive*");

  for (const word of operands) scene.remove(word, at, isRecursive);
  return { output: has("-v") ? undefined : "" };
};

/** These expand globs themselves, and take `!glob` for what to spare. */
const rimraf: Program = ({ args, at }, scene) => {
  const { operands, has } = options(args, "--impl --tmp --max-retries --retry-delay --backoff --cwd");
  if (has("-d --dry-run -h")) return {};

  const deep = { ...at, hasGlobstar: true };
  const asGlob = (word: string): string => (isUnseen(word) ? word : shown(word).replace(/[*?]/g, `${GLOB}$&`));
  const negated = operands.filter((word) => word.startsWith("!"));
  const spared = new Set(negated.flatMap((word) => scene.glob(asGlob(word.slice(1)), deep)));

  for (const glob of operands.filter((word) => !word.startsWith("!")).map(asGlob)) {
    const words = spared.size > 0 ? scene.glob(glob, deep) : [glob];
    for (const word of words) if (!spared.has(word)) scene.remove(word, deep, true);
  }
  return {};
};

const shred: Program = ({ args, at }, scene) => {
  for (const word of options(args, "-n -s --iterations --size --random-source").operands) {
    if (!scene.writesToDevice(word, at)) scene.remove(word, at, false);
  }
  return {};
};

const truncate: Program = ({ args, at }, scene) => {
  const { operands, values } = options(args, "-s --size -r --reference");
  const onlyGrows = /^[+>%]/.test(values("-s --size*").at(-1) ?? "");

  for (const word of onlyGrows ? [] : operands) {
    if (isUnseen(word)) scene.remove(word, at, false);
    else scene.overwrite(word, at, "discards");
  }
  return {};
};

const emptyTrash: Program = (_, scene) => {
  scene.report({ kind: "irreversible", what: "empties the trash" });
  return {};
};

const gio: Program = (invocation, scene) => {
  const [subcommand, ...args] = invocation.args;
  if (subcommand === "trash" && args.includes("--empty")) return emptyTrash(invocation, scene);

  return subcommand === "remove" || subcommand === "rm" ? rm({ ...invocation, args }, scene) : undefined;
};

/** `cmake -E` has file commands of its own, for scripts that must run on any system. */
const cmake: Program = (invocation, scene) => {
  const [mode, command = "", ...args] = invocation.args;
  if (mode !== "-E" || !/^(rm|remove|remove_directory)$/.test(command)) return undefined;

  return rm({ ...invocation, args: command === "remove_directory" ? ["-r", ...args] : args }, scene);
};

/** No copy holds the modes and owners of a whole disk. */
const permissions: Program = (invocation, scene) => {
  const { args, at } = invocation;
  if (invocation.name === "chmod") noteHooksSwitchedOff(invocation, scene);

  const { operands, has } = options(args);
  const folders = has("-R --recursive*") ? operands.map((word) => shown(word).replace(/\/\*$/, "/")) : [];
  const [name] = folders.slice(1).flatMap((word) => scene.vitalName(scene.path(word, at)) ?? []);

  if (name) scene.report({ kind: "irreversible", what: `changes the permissions of everything in ${name}` });
  return { output: "" };
};

// `rmdir` takes only empty folders, and `trash` can be undone, so neither is here.
export const REMOVERS: Programs = {
  "rm unlink srm": rm,
  "rimraf del del-cli premove": rimraf,
  "shred wipe": shred,
  "trash-empty empty-trash": emptyTrash,
  "chmod chown chgrp": permissions,
  truncate,
  cmake,
  gio,
};
