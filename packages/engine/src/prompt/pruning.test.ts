import { expect, test } from "vitest";
import { call, count, fakeProject, prefixBreaks, shell, times } from "../testing/index.js";

test("ten 50 KB dumps are pruned in one batch, and one is recalled whole", async () => {
  const dump = (n) => times(500, (line) => `dump ${n} line ${line} `.padEnd(99, "x")).join("\n");
  const project = fakeProject({
    usableTokens: 190_000,
    files: Object.fromEntries(times(10, (n) => n - 1).map((n) => [`${n}.log`, dump(n)])),
  });
  await project.cli("anchor", "add Never push to main");
  const session = await project.session();
  const size = (request) => request.text.length;
  for (let n = 0; n < 10; n++) await session.say(`Read log ${n}`, { replies: [shell(`cat ${n}.log`)] });
  const { first } = await session.say("What now?");
  expect(size(first)).toBeLessThan(0.4 * Math.max(...session.requests.map(size)));
  expect(first.system).toContain("Never push to main");
  expect([first.results.length, first.results[9], count(first.conversation, "IDUMB:NOTE -->")]).toEqual([
    10,
    dump(9),
    2,
  ]);

  await project.restart();
  const [id] = /prt_\w+/.exec(first.results[0]);
  const recalled = await session.say("Recall", { replies: [call("idumb_state", { action: "recall", id }), "ok"] });
  expect(recalled.results[0]).toBe(dump(0));
  expect(prefixBreaks(session.requests)).toHaveLength(1);
  expect(JSON.stringify(session.messages)).toContain("dump 1 line 499");
  expect(project.read(`.idumb/sessions/${session.id}/session.json`)).not.toContain("line 499");
});
