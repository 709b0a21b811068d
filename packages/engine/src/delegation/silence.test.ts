import { expect, test } from "vitest";
import { delegate, fakeClock, fakeProject, hang, until } from "../testing/index.js";

/** A subagent whose model has gone quiet, with 5 s of silence allowed and 100 s in all. */
async function quietChild() {
  const project = fakeProject({ settings: { delegation: { idleSeconds: 5, timeoutSeconds: 100 } } });
  const session = await project.session();
  const passSeconds = fakeClock();

  const turn = session.say("Go", { replies: [delegate("general", "Job"), "ok"], children: { Job: [hang("So far")] } });
  await until(() =>
    [...project.sessions.values()].some(({ messages }) => JSON.stringify(messages).includes('"So far"')),
  );

  const id = project.memory.runs[0].record.childSession;
  const { delegations, turns } = project.engine;
  return { id, turns, child: delegations.ofChild(id), passSeconds, result: async () => (await turn).results[0] };
}

test("silence counts only from the time of a provider's retry", async () => {
  const { id, turns, child, passSeconds, result } = await quietChild();

  turns.providerRetries(id, Date.now() + 7000);
  passSeconds(10);
  expect(child.isStopped).toBe(false);

  passSeconds(4);
  expect(await result()).toContain("5 s of silence");
});

test("silence counts only when the arguments of every call have come", async () => {
  const { id, turns, child, passSeconds, result } = await quietChild();

  for (const call of ["a", "b"]) turns.argumentsStreaming(id, call, true);
  turns.argumentsStreaming(id, "a", false);
  passSeconds(20);
  expect(child.isStopped).toBe(false);

  turns.argumentsStreaming(id, "b", false);
  passSeconds(7);
  expect(await result()).toContain("5 s of silence");
});

test("a retry forgets the arguments that the failed request left unfinished", async () => {
  const { id, turns, passSeconds, result } = await quietChild();

  turns.argumentsStreaming(id, "a", true);
  turns.providerRetries(id, Date.now());
  passSeconds(7);
  expect(await result()).toContain("5 s of silence");
});

test("arguments that never end are stopped by the limit of the whole delegation", async () => {
  const { id, turns, passSeconds, result } = await quietChild();

  turns.argumentsStreaming(id, "a", true);
  passSeconds(102);
  expect(await result()).toMatch(/TIMEOUT.*100 s/);
});
