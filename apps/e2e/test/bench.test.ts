import { setImmediate as nextTick } from "node:timers/promises";
import { expect, test } from "vitest";
import { Rota } from "../src/bench/rota.js";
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
