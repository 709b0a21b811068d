import { setTimeout as sleep } from "node:timers/promises";
import { hang, returns, task } from "../../harness/index.js";
import { lookFor, type Scene } from "../scene.js";

const PATIENCE_MS = 8000;

export const delegation: Scene = {
  name: "delegation",
  title: "A subagent comes back, and its claims are checked",
  story: [
    "One subagent reports a file that it never wrote. The next one's model stalls in mid-sentence.",
    `For the demo, delegation.idleSeconds is 2, and the user gives up after ${PATIENCE_MS / 1000} s.`,
  ],

  async play(stage) {
    const project = await stage.project({ settings: { delegation: { idleSeconds: 2 } } });
    const session = await project.session();
    const lie = returns({ artifacts: [{ type: "report", path: "report.md" }] });
    const claimed = await session.say("Get me a report.", {
      replies: [task("general", "Write report.md"), "Done."],
      children: { general: lie },
    });
    const stalled = session.start("Now the tests.", {
      replies: [task("general", "Fix the tests"), "Done."],
      children: { general: [hang("I found the cause in")] },
    });
    await Promise.race([stalled.done, sleep(PATIENCE_MS)]);
    const result = stalled.results[0] ?? "";
    await session.abort();
    return [
      {
        question: "Is the parent told that report.md is missing?",
        answer: /FILE_NOT_FOUND/.test(claimed.results[0] ?? ""),
      },
      lookFor("Does the parent go on, with the stalled child's text?", result, "I found the cause in"),
    ];
  },
};
