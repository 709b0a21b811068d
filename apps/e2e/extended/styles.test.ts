import { expect, test } from "vitest";
import { bash, count, prefixBreaks, returns, task, until, useHost } from "../src/harness/index.js";

const host = useHost();

const markers = ({ text }) => text.match(/IDUMB:STYLE:[^ ]+/g) ?? [];
const audit =
  "---\nmode: all\noutput-style:\n  format: audit-note\n  sections: [findings, next-steps]\n  tone: plain\n  length: concise\n---\nAudit.";

test("a style is in each request once, until it is switched or reset", async () => {
  const project = await host.project();
  const session = await project.session();
  await session.command("idumb:style", "Learning");
  for (const text of ["One", "Two", "Three"]) {
    const { first } = await session.say(text);
    expect([markers(first), first.systems.length]).toEqual([["IDUMB:STYLE:learning"], 1]);
  }
  expect(prefixBreaks(session.requests)).toEqual([]);
  const { compactions } = await session.compact();
  expect(project.titles.flatMap(markers)).toEqual([]);
  // OpenCode 2 sends its summariser the chat's own prefix, which the style is part of.
  expect(compactions.flatMap(markers)).toEqual(host.version === 1 ? [] : ["IDUMB:STYLE:learning"]);
  expect(compactions[0].conversation).toContain("[Active Style: learning]");
  const turn = await session.say("Four", { replies: [task("general", "Look"), "ok"], children: { general: ["Seen"] } });
  expect([markers(turn.first), markers(turn.child("general").first)]).toEqual([["IDUMB:STYLE:learning"], []]);
  expect(turn.child("general").first.tools).not.toContain("idumb_style");
  expect(turn.first.system).toContain("output-style-enforcement");

  await project.cli("style", "terse");
  expect(markers((await session.say("Five")).first)).toEqual(["IDUMB:STYLE:terse"]);
  await session.command("idumb:style", "--reset");
  expect(markers((await session.say("Six")).first)).toEqual([]);
  const { styleHistory } = JSON.parse(project.read(".idumb/brain/state.json"));
  expect(styleHistory.map(({ style, by }) => `${style} ${by}`)).toEqual([
    "learning user",
    "terse user",
    "default user",
  ]);
  await session.command("idumb:style", "../nope");
  expect((await session.notices()).at(-1)).toMatch(/no style named[\s\S]*\* default[\s\S]*governance/);
});

test("a Claude Code style can drop the base prompt, and an edit shows at the next message", async () => {
  const file = ".claude/output-styles/tutor.md";
  const style = (body) =>
    `\uFEFF---\r\nname: My Tutor\r\ndescription: Teaches: slowly\r\nkeep-coding-instructions: false\r\n---\r\n${body}`;
  const project = await host.project({ files: { [file]: style("Ask first."), "AGENTS.md": "Our conventions." } });
  const session = await project.session();
  const base = (await session.say("Hello")).first.system.slice(0, 200);
  await session.command("idumb:style", "my tutor");
  const { system } = (await session.say("Teach")).first;
  expect(system).not.toContain(base);
  expect(system).toMatch(/<env>[\s\S]*IDUMB:STYLE/);
  expect(system).toMatch(/Our conventions[\s\S]*<!-- IDUMB:STYLE:My Tutor -->[\s\S]*Ask first/);
  project.write(file, style("Draw pictures."));
  expect((await session.say("Again")).first.system).toContain("Draw pictures.");
});

test("an agent's own style overrides the project's, and never reaches the provider", async () => {
  const project = await host.project({ files: { ".opencode/agents/auditor.md": audit } });
  await project.cli("style", "terse");
  const turn = await (await project.session()).say("Go", {
    agent: "auditor",
    replies: [task("idumb-builder", "Build"), "ok"],
    children: { "idumb-builder": [returns()] },
  });
  expect(markers(turn.first)).toEqual(["IDUMB:STYLE:audit-note"]);
  expect(turn.first.system).toMatch(/Findings[\s\S]*Next Steps/i);
  expect(markers(turn.child("idumb-builder").first)).toEqual(["IDUMB:STYLE:implementation-summary"]);
  expect(turn.results[0]).toContain('"status":"success"');
  for (const { body } of [...project.requests, ...project.titles])
    expect(Object.keys(body).join()).not.toMatch(/style/i);
});

test("a report without its sections earns one reminder, and a compliant one none", async () => {
  const project = await host.project({ files: { ".opencode/agents/auditor.md": audit } });
  const session = await project.session();
  const say = (reply) =>
    session.say("Audit it", { agent: "auditor", replies: [{ ...bash("true"), text: "Looking." }, reply] });
  const good = "## Findings\nAll is well.\n\n## Next Steps\n- None.";
  await say(good);
  expect((await say("I looked, and all is well.\n```\n## Findings\n## Next Steps\n```")).last.text).not.toContain(
    "STYLE REMINDER",
  );
  await project.close();
  expect((await say(good)).first.input).toMatch(/\[STYLE REMINDER\].*findings.*next.steps/is);
  await say(good);
  await project.close();
  expect(count((await say(good)).last.text, "[STYLE REMINDER]")).toBe(1);
  expect(prefixBreaks(session.requests)).toEqual([]);
  // On OpenCode 1 the reminder is stored, so it must be marked as not the user's.
  if (host.version === 1) {
    const parts = (await session.messages()).flatMap(({ record }) => record.parts);
    expect(parts.filter(({ text }) => text?.includes("STYLE REMINDER"))).toMatchObject([{ synthetic: true }]);
  }

  const anchors = () => JSON.parse(project.read(`.idumb/sessions/${session.id}/session.json`)).anchors;
  await until(() => anchors().length > 0);
  expect(anchors()).toMatchObject([
    { type: "output_style", style: "audit-note" },
    { type: "session_flow", deviations: 1 },
  ]);
  expect(session.requests.at(-1).text).not.toContain("uses the style");
});

// Only OpenCode 1 joins its base prompt and the rest into one text.
test.runIf(host.version === 1)("a base prompt that is not recognised is kept, and the log says so", async () => {
  const rewriter = `export default async () => ({
    "experimental.chat.system.transform": async (_, { system }) => { system[0] = system[0].replace("You are powered", "Run"); },
  });`;
  const files = { ".idumb/brain/styles/bare.md": "---\nkeep-coding-instructions: false\n---\nBe bare." };
  const project = await host.project({ files, plugins: [rewriter], pluginsFirst: true });
  await project.cli("style", "bare");
  expect((await (await project.session()).say("Hello")).first.system).toMatch(/^You are opencode[\s\S]*Be bare/i);
  await project.close();
  expect(project.read(".idumb/logs/idumb.log")).toContain("base prompt was not recognised");
});
