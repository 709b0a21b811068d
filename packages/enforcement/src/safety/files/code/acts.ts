import { type Act, type Place, readShell } from "../../../gate/call.js";
import type { Run } from "../../../shell/rule.js";
import { shown, singleQuoted } from "../../../shell/text.js";
import { programNamed } from "../programs/index.js";
import { Questions } from "../questions.js";
import { Scene } from "../scene.js";

/** A call on files is told as one of these commands, and the finder for files answers for it. */
const FILE_COMMAND = /^(rm|tee|mv|cp)$/;

type Started = Pick<Act, "kind" | "words" | "cwd" | "input">;

function lineOf(run: Run): string {
  if ("code" in run) return run.code;

  return run.words.map((word) => singleQuoted(shown(word))).join(" ");
}

function runsOf({ kind, words: [name = "", ...args], input }: Started, cwd: string, scene: () => Scene): Run[] {
  const program = kind === "inline" ? programNamed(name) : undefined;
  const at = { cwd, system: { isWindows: !cwd.startsWith("/"), ignoresCase: false }, isZsh: false };

  return program?.({ name, args, at, effect: "unknown", input, isHeard: false }, scene())?.runs ?? [];
}

/** Another machine's files cannot be listed, so a pattern stands for what it matches. */
class RemoteScene extends Scene {
  override glob(word: string): string[] {
    return [shown(word)];
  }
}

/** Shell code that does what inline code would do on another machine. `home` also stands for a folder not known. */
export function commandsInRemoteCode(step: Started, home: string): string {
  const { cwd = home } = step;
  const place = { root: home, cwd, home };
  const scene = (): Scene =>
    new RemoteScene({ place, environment: {}, questions: new Questions(), needsListings: false });

  return runsOf(step, cwd, scene)
    .map((run) => `cd ${singleQuoted(("folder" in run && run.folder) || cwd)}\n${lineOf(run)}`)
    .join("\n");
}

/** The steps that inline code would start, such as a `git` through `os.system`, for the other finders to judge. */
export function actsInCode(act: Act, place: Place): Act[] {
  const { cwd } = act;
  if (cwd === undefined) return [];

  const [name = ""] = act.words;
  const scene = (): Scene =>
    new Scene({ place, environment: process.env, questions: new Questions(), needsListings: false });

  return runsOf(act, cwd, scene).flatMap((run) => {
    if ("words" in run && FILE_COMMAND.test(run.words[0] ?? "")) return [];

    const folder = "folder" in run ? run.folder : undefined;
    return readShell(name, lineOf(run), { ...place, cwd: folder ?? cwd }).acts;
  });
}
