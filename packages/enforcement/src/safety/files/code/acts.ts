import { type Act, type Place, readShell } from "../../../gate/call.js";
import type { Run } from "../../../shell/rule.js";
import { shown, singleQuoted } from "../../../shell/text.js";
import { programNamed } from "../programs/index.js";
import { Questions } from "../questions.js";
import { Scene } from "../scene.js";

/** A call on files is told as one of these commands, and the finder for files answers for it. */
const FILE_COMMAND = /^(rm|tee|mv|cp)$/;

function lineOf(run: Run): string {
  if ("code" in run) return run.code;

  return run.words.map((word) => singleQuoted(shown(word))).join(" ");
}

/** The steps that inline code would start, such as a `git` through `os.system`, for the other finders to judge. */
export function actsInCode({ kind, words: [name = "", ...args], cwd, input }: Act, place: Place): Act[] {
  const program = kind === "inline" ? programNamed(name) : undefined;
  if (!program || cwd === undefined) return [];

  const scene = new Scene({ place, environment: process.env, questions: new Questions(), needsListings: false });
  const at = { cwd, system: { isWindows: !cwd.startsWith("/"), ignoresCase: false }, isZsh: false };
  const { runs = [] } = program({ name, args, at, effect: "unknown", input, isHeard: false }, scene) ?? {};

  return runs.flatMap((run) => {
    if ("words" in run && FILE_COMMAND.test(run.words[0] ?? "")) return [];

    const folder = "folder" in run ? run.folder : undefined;
    return readShell(name, lineOf(run), { ...place, cwd: folder ?? cwd }).acts;
  });
}
