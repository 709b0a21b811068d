import fc from "fast-check";
import { expect, test } from "vitest";
import { block, delegate, fakeProject, fakeSession, overflow, times } from "../testing/index.js";
import { keepWords, readKeptWords } from "./kept-words.js";

const SECRET = `ghp_${"a1".repeat(18)}`;
const idOf = (n) => `msg_${String(n).padStart(4, "0")}`;

test("a secret that the user typed is neither stored nor brought back", async () => {
  const session = await fakeSession({ hidesHistory: true });
  await session.say(`Always deploy with the token ${SECRET} from now on.`);
  await session.compact();
  await session.project.restart();

  const words = block((await session.say("Go on")).first.conversation, "USER-WORDS");
  expect(words).toContain("Always deploy with the token");
  expect(words + session.project.read(`.idumb/sessions/${session.id}/words.json`)).not.toContain(SECRET);
});

test("words that were undone together with their compaction do not come back", async () => {
  const session = await fakeSession({ hidesHistory: true });
  await session.say("Never rename the tables.");
  await session.say("Never use lodash.");
  await session.compact();

  session.undo();
  await session.say("Never use moment.");
  await session.compact();

  const words = block((await session.say("Go on")).first.conversation, "USER-WORDS");
  expect(words).toMatch(/rename the tables[\s\S]*moment/);
  expect(words).not.toContain("lodash");
});

test("a subagent's prompt is not kept as the user's words", async () => {
  const session = await fakeSession({ hidesHistory: true });
  const turn = await session.say("Go", {
    replies: [delegate("general", "Never skip a file.")],
    children: { general: [overflow()] },
  });

  const { conversation, session: child } = turn.child("general").last;
  expect(conversation).toContain("Some work was done.");
  expect(conversation).not.toContain("Never skip a file.");
  expect(session.project.exists(`.idumb/sessions/${child}/words.json`)).toBe(false);
});

test("past the limits, the opening request and the latest messages stay", async () => {
  const { workspace } = fakeProject().engine;
  const long = "Please keep this in mind as you work on it. ".repeat(1200);
  const typed = times(25, (n) => ({ id: idOf(n), text: long }));

  await keepWords(workspace, "ses_1", idOf(1), typed);
  const kept = await readKeptWords(workspace, "ses_1");
  expect(kept.map(({ id }) => id)).toEqual([idOf(1), ...times(19, (n) => idOf(n + 6))]);
  expect(kept.map(({ text }) => text.length)).toEqual(Array(20).fill(50_000));
});

test("a secret that lies across the limit of one message leaves no piece behind", async () => {
  const { workspace } = fakeProject().engine;
  const text = `${"Please keep this in mind as you work on it. ".repeat(1136)}${SECRET} is the token.`;

  await keepWords(workspace, "ses_1", idOf(1), [{ id: idOf(1), text }]);
  const [kept] = await readKeptWords(workspace, "ses_1");
  expect(kept.text.length).toBeGreaterThan(49_984);
  expect(kept.text).not.toContain("a1a1");
});

test("after any run of messages, undos and compactions, what is kept is what still stands", async () => {
  const project = fakeProject({ hidesHistory: true });
  const steps = fc.array(fc.constantFrom("say", "say", "undo", "compact"), { maxLength: 14 });

  const property = fc.asyncProperty(steps, async (plan) => {
    const session = project.newSession(null);
    const standing = [];

    for (const [at, step] of ["say", ...plan, "compact"].entries()) {
      if (step === "compact") await session.compact();
      if (step === "undo" && standing.pop()) session.undo();
      if (step === "say") {
        standing.push(`Never touch vault ${at}.`);
        await session.hear(standing.at(-1));
      }
    }

    const kept = await readKeptWords(project.engine.workspace, session.id);
    expect(kept.map(({ text }) => text)).toEqual(standing);
  });
  await fc.assert(property, { seed: 7, numRuns: 40 });
});
