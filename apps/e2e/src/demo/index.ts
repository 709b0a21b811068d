import { messageOf } from "@idumb/core";
import { exitOnSignals, type Host, type HostVersion, hostVersion, readArguments, startHost } from "../harness/index.js";
import type { Scene } from "./scene.js";
import { SCENES } from "./scenes/index.js";

const [SUCCESS, FAILURE] = [0, 1];

function say(line: string = ""): void {
  process.stdout.write(`${line}\n`);
}

/** Plays one side of a scene, and tells whether every answer was yes. */
async function playSide(host: Host, scene: Scene, hasIdumb: boolean): Promise<boolean> {
  say(`\n  ${hasIdumb ? "With" : "Without"} iDumb`);
  const observations = await scene
    .play({ host, hasIdumb, project: (options) => host.project({ ...options, idumb: hasIdumb }) })
    .finally(() => host.release());
  for (const { question, answer, evidence = [] } of observations) {
    say(`    ${answer ? "yes" : "no "}  ${question}`);
    for (const line of evidence) say(`         | ${line.trim()}`);
  }
  return observations.every(({ answer }) => answer);
}

/** Gives the reason why the scene failed, if it did. */
async function playScene(host: Host, scene: Scene): Promise<string | undefined> {
  say(`\n${scene.title} (${scene.name})`);
  for (const line of scene.story) say(`  ${line}`);
  const holdsWithout = await playSide(host, scene, false);
  const holdsWith = await playSide(host, scene, true);
  if (!holdsWith) return "an answer is no with iDumb.";
  return holdsWithout ? "bare OpenCode did as well, so the scene shows nothing." : undefined;
}

function readOptions(): { version: HostVersion; scenes: Scene[] } {
  const usage = [
    "Usage: pnpm demo [--opencode <1|2>] [scene...]",
    "It runs on OpenCode 2 unless you name 1.",
    `Scenes: ${SCENES.map(({ name }) => name).join(", ")}.`,
  ].join("\n");
  const options = { opencode: { type: "string" } } as const;

  return readArguments(usage, { options, allowPositionals: true }, ({ opencode = "2" }, names) => {
    const unknown = names.find((name) => !SCENES.some((scene) => scene.name === name));
    if (unknown !== undefined) throw new Error(`There is no scene "${unknown}".`);

    const scenes = SCENES.filter(({ name }) => names.length === 0 || names.includes(name));
    return { version: hostVersion(opencode), scenes };
  });
}

async function runDemo(version: HostVersion, scenes: readonly Scene[]): Promise<number> {
  say(`The real OpenCode ${version}, with a scripted model on loopback.`);
  say("Answers are read from its requests and from the disk.");

  const host = await startHost({ version });
  let passed = 0;
  try {
    for (const scene of scenes) {
      const failure = await playScene(host, scene).catch(messageOf);
      if (failure === undefined) passed++;
      else say(`\n  FAILED: ${failure}`);
    }
  } finally {
    await host.stop();
  }
  say(`\nScenes passed: ${passed} of ${scenes.length}.`);
  return passed === scenes.length ? SUCCESS : FAILURE;
}

exitOnSignals();
const { version, scenes } = readOptions();
process.exitCode = await runDemo(version, scenes);
