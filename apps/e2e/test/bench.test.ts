import { setImmediate as nextTick } from "node:timers/promises";
import { expect, test } from "vitest";
import { Rota } from "../src/bench/rota.js";
import { timesPerCall } from "../src/bench/samples.js";
import { medianInterval } from "../src/bench/stats.js";

test("processes in a rota run one at a time, and each is charged only its own turns", async () => {
  let clock = 0;
  const running = new Set(["a", "b", "c"]);
  const turns = [];
  const rota = new Rota(() => clock);
  const run = (name, costs) =>
    rota.run({ kill: (signal) => !!running[signal === "SIGSTOP" ? "delete" : "add"](name) }, async (seat) => {
      for (const cost of costs) {
        await nextTick();
        turns.push([...running].join("+"));
        if (cost < 0) throw new Error("failed");
        clock += cost;
        await seat.pass();
      }
      return seat.now();
    });
  const results = await Promise.allSettled([run("a", [1, 2, 4]), run("b", [10, -1]), run("c", [100, 200, 400, 800])]);
  expect(results.map(({ value, reason }) => value ?? reason.message)).toEqual([7, "failed", 1500]);
  expect(turns.join(" ")).toBe("a b c a b c a c c");
  expect(running.size).toBe(0);
});

// The ranks are those of the sign test's published tables.
test.each([
  [5, undefined],
  [6, [1, 6]],
  [9, [2, 8]],
  [30, [10, 21]],
  [100, [40, 61]],
])("the median's interval among %i samples", (length, ranks) => {
  expect(medianInterval(Array.from({ length }, (_, at) => length - at))).toEqual(ranks);
});

test("a call is charged the samples in the bundle and in what it calls, at the usual gap between samples", () => {
  const node = (id, url, children) => ({ id, callFrame: { url }, children });
  const nodes = [
    node(1, "host.js", [2, 5]),
    node(2, "file:///my%20bundle/index.js", [3]),
    node(3, "", [4]),
    node(4, "node:fs"),
    node(5, "node:fs"),
  ];
  // Before the first request; in the first call; in the second, after a wait; and after the last request.
  const samples = [2, 2, 4, 5, 1, 3, 2];
  const timeDeltas = [500, 500, 500, 500, 500, 7000, 500];
  const recording = { profile: { nodes, samples, timeDeltas }, requestsAt: [0.75, 3, 9.75] };
  expect(timesPerCall(recording, "/my bundle")).toEqual([1, 0.5]);
});
