import { setImmediate as nextTick } from "node:timers/promises";
import { expect, test } from "vitest";
import { Scheduler } from "../src/bench/scheduler.js";
import { report } from "../src/bench/table.js";

test("scheduled processes run one at a time, and each is charged only its own turns", async () => {
  let clock = 0;
  const running = new Set(["a", "b", "c"]);
  const turns = [];
  const scheduler = new Scheduler(() => clock);
  const run = (name, costs) =>
    scheduler.run({ kill: (signal) => !!running[signal === "SIGSTOP" ? "delete" : "add"](name) }, async (slot) => {
      for (const cost of costs) {
        await nextTick();
        turns.push([...running].join("+"));
        if (cost < 0) throw new Error("failed");
        clock += cost;
        await slot.yieldTurn();
      }
      return slot.elapsedMs();
    });
  const results = await Promise.allSettled([run("a", [1, 2, 4]), run("b", [10, -1]), run("c", [100, 200, 400, 800])]);
  expect(results.map(({ value, reason }) => value ?? reason.message)).toEqual([7, "failed", 1500]);
  expect(turns.join(" ")).toBe("a b c a b c a c c");
  expect(running.size).toBe(0);
});

test("the table takes each ratio within its round, and marks a missed target", () => {
  const measures = { firstRequestChars: 20_000, prefixBreaks: 0, callMs: 50, firstAnswerMs: 2000, restingMb: 300 };
  const round = (bare, idumb) => ({ bare: { ...measures, ...bare }, idumb: { ...measures, ...idumb } });
  const rounds = [
    round({ callMs: 40 }, { callMs: 42, restingMb: 360, firstRequestChars: 23_000 }),
    round({ callMs: 100 }, { callMs: 90, restingMb: 345, prefixBreaks: 1 }),
    round({ callMs: 50 }, { callMs: 65 }),
  ];

  const lines = report([{ title: "OpenCode", rounds }]).split("\n");
  expect(lines.slice(2).map((line) => line.split("|")[3].trim())).toEqual([
    "3,000, on 20,000",
    "1: missed",
    "1.05× (0.90 to 1.30), on 50 ms",
    "1.00× (1.00 to 1.00), on 2,000 ms",
    "1.15× (1.00 to 1.20), on 300 MB: missed",
  ]);
});

test("with no rounds, the table has only the large repository, which has a target of its own", () => {
  const times = (named, script) => ({ named: [{ bare: 500, idumb: named }], script: [{ bare: 500, idumb: script }] });
  const large = { tracked: times(500, 625), untracked: times(600, 650) };

  const lines = report([{ title: "OpenCode", rounds: [], large }]).split("\n");
  expect(lines.slice(2).map((line) => line.split("|")[3].trim())).toEqual([
    "1.00× (1.00 to 1.00), on 500 ms",
    "1.20× (1.20 to 1.20), on 500 ms",
    "1.25× (1.25 to 1.25), on 500 ms",
    "1.30× (1.30 to 1.30), on 500 ms: missed",
  ]);
});
