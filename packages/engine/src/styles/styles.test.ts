import { expect, test } from "vitest";
import {
  BASE_PROMPT,
  call,
  count,
  delegate,
  fakeProject,
  fakeSession,
  prefixBreaks,
  returns,
  shell,
} from "../testing/index.js";

const markers = ({ text }) => text.match(/(?<= )IDUMB:STYLE:[^ ]+/g) ?? [];
const style = { format: "audit-note", sections: ["findings", "next-steps"], tone: "plain", length: "concise" };
const agents = { auditor: { style, prompt: "Audit." } };

test("a style is in each request once, until it is switched or reset", async () => {
  const project = fakeProject();
  const session = await project.session();
  await session.command("style", "Learning");
  for (const text of ["One", "Two", "Three"]) {
    const { first } = await session.say(text);
    expect(markers(first)).toEqual(["IDUMB:STYLE:learning"]);
  }
  expect(prefixBreaks(session.requests)).toEqual([]);
  expect(await session.compact()).toContain("[Active Style: learning]");
  const turn = await session.say("Four", {
    replies: [delegate("general", "Look"), "ok"],
    children: { general: ["Seen"] },
  });
  expect([markers(turn.first), markers(turn.child("general").first)]).toEqual([["IDUMB:STYLE:learning"], []]);

  await project.cli("style", "terse");
  expect(markers((await session.say("Five")).first)).toEqual(["IDUMB:STYLE:terse"]);
  await session.command("style", "--reset");
  expect(markers((await session.say("Six")).first)).toEqual([]);
  const { styleHistory } = JSON.parse(project.read(".idumb/brain/state.json"));
  expect(styleHistory.map(({ style, by }) => `${style} ${by}`)).toEqual([
    "learning user",
    "terse user",
    "default user",
  ]);
  await session.command("style", "../nope");
  expect(session.notices.at(-1)).toMatch(/no style named[\s\S]*\* default[\s\S]*governance/);
});

test("the model's choice is its session's, until the user chooses", async () => {
  const project = fakeProject({ settings: { style: { subagents: true } } });
  const session = await project.session();
  const turn = await session.say("Be brief", {
    replies: [call("idumb_style", { action: "set", name: "terse" }), "ok"],
  });
  expect(markers(turn.last)).toEqual(["IDUMB:STYLE:terse"]);
  expect(markers((await (await project.session()).say("Hello")).first)).toEqual([]);
  await project.cli("style", "verbose");
  const next = await session.say("Go", {
    replies: [delegate("general", "Look"), "ok"],
    children: { general: ["Seen"] },
  });
  expect([next.first, next.child("general").first].flatMap(markers)).toEqual([
    "IDUMB:STYLE:verbose",
    "IDUMB:STYLE:verbose",
  ]);
});

test("a Claude Code style can drop the base prompt, and an edit shows at the next message", async () => {
  const file = ".claude/output-styles/tutor.md";
  const style = (body) =>
    `\uFEFF---\r\nname: My Tutor\r\ndescription: Teaches: slowly\r\nkeep-coding-instructions: false\r\n---\r\n${body}`;
  const project = fakeProject({ files: { [file]: style("Ask first.") } });
  const session = await project.session();
  expect((await session.say("Hello")).first.system).toBe(BASE_PROMPT);
  await session.command("style", "my tutor");
  const { system } = (await session.say("Teach")).first;
  expect(system).not.toContain(BASE_PROMPT);
  expect(system).toMatch(/<!-- IDUMB:STYLE:My Tutor -->[\s\S]*Ask first/);
  project.write(file, style("Draw pictures."));
  expect((await session.say("Again")).first.system).toContain("Draw pictures.");
});

test("an agent's own style overrides the project's", async () => {
  const project = fakeProject({ agents });
  await project.cli("style", "terse");
  const turn = await (await project.session()).say("Go", {
    agent: "auditor",
    replies: [delegate("idumb-builder", "Build"), "ok"],
    children: { "idumb-builder": [returns()] },
  });
  expect(markers(turn.first)).toEqual(["IDUMB:STYLE:audit-note"]);
  expect(turn.first.system).toMatch(/Findings[\s\S]*Next Steps/i);
  expect(markers(turn.child("idumb-builder").first)).toEqual(["IDUMB:STYLE:implementation-summary"]);
  expect(turn.results[0]).toContain('"status":"success"');
});

test("a report without its sections earns one reminder, and a compliant one none", async () => {
  const project = fakeProject({ agents });
  const session = await project.session();
  const say = (reply) =>
    session.say("Audit it", { agent: "auditor", replies: [{ ...shell("true"), text: "Looking." }, reply] });
  const good = "## Findings\nAll is well.\n\n## Next Steps\n- None.";
  await say(good);
  expect((await say("I looked, and all is well.\n```\n## Findings\n## Next Steps\n```")).last.text).not.toContain(
    "STYLE REMINDER",
  );
  await project.restart();
  expect((await say(good)).first.user).toMatch(/\[STYLE REMINDER\].*findings.*next.steps/is);
  await say(good);
  await project.restart();
  expect(count((await say(good)).last.text, "[STYLE REMINDER]")).toBe(1);
  expect(prefixBreaks(session.requests)).toEqual([]);

  const anchors = () => JSON.parse(project.read(`.idumb/sessions/${session.id}/session.json`)).anchors;
  expect(anchors()).toMatchObject([
    { type: "output_style", style: "audit-note" },
    { type: "session_flow", deviations: 1 },
  ]);
  expect(session.requests.at(-1).text).not.toContain("uses the style");
});

test("an agent's own prompt is never dropped for a style", async () => {
  const files = { ".idumb/brain/styles/bare.md": "---\nkeep-coding-instructions: false\n---\nBe bare." };
  const session = await fakeSession({ files, agents: { writer: { prompt: "Write." } } });
  await session.command("style", "bare");

  expect((await session.say("Hello", { agent: "writer" })).first.system).toMatch(/^Write\.[\s\S]*Be bare/);
});

test("a style that is gone, or that an agent misnames, is reported once, and the turn goes on", async () => {
  const files = { ".idumb/brain/state.json": { activeStyle: "vanished" } };
  const session = await fakeSession({ files, agents: { odd: { style: "nonesuch" } } });
  const before = session.project.toasts.length;

  await session.say("One", { agent: "odd" });
  expect(markers((await session.say("Two")).first)).toEqual([]);
  expect(session.project.toasts.slice(before)).toEqual([
    expect.stringMatching(/agent odd.*nonesuch/),
    expect.stringContaining("vanished"),
  ]);
});
