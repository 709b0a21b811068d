import { expect, test } from "vitest";
import { delegate, fakeProject, shell } from "../testing/index.js";

const TOUCH = "touch made.txt";

async function sessionWithRule(options = {}) {
  const project = await fakeProject(options);
  const session = await project.session();
  await session.command("anchor", 'Touch nothing --deny-command "touch *"');
  return { project, session };
}

const kindOf = async (outcome) => (await outcome).kind;

test("once lets the last refused call through one time, and no other", async () => {
  const { project, session } = await sessionWithRule();
  await session.shell(TOUCH);

  await session.command("allow");
  expect(session.notices.at(-1)).toContain(`Allowed once: ${TOUCH}`);

  expect(await kindOf(session.shell("touch other.txt"))).toBe("deny");
  expect(await kindOf(session.shell(`# Now allowed\n${TOUCH}`))).toBe("allow");
  expect(project.exists("made.txt")).toBe(true);
  expect(await kindOf(session.shell(TOUCH))).toBe("deny");
});

test("of two calls at once, only one gets a permit for once", async () => {
  const { session } = await sessionWithRule();
  await session.shell(TOUCH);
  await session.command("allow", "once");

  const kinds = await Promise.all([kindOf(session.shell(TOUCH)), kindOf(session.shell(TOUCH))]);
  expect(kinds.toSorted()).toEqual(["allow", "deny"]);
});

test("session covers its subagents and a restart, and no other session", async () => {
  const { project, session } = await sessionWithRule();
  await session.shell(TOUCH);
  await session.command("allow", "Session");
  await project.restart();

  await session.say("Go", {
    replies: [delegate("general", "Make it"), "ok"],
    children: { general: [shell(TOUCH), "ok"] },
  });
  expect(project.exists("made.txt")).toBe(true);
  expect(await kindOf(session.shell(TOUCH))).toBe("allow");
  expect(await kindOf((await project.session()).shell(TOUCH))).toBe("deny");
});

test("always holds in every session, stays out of git, shows in status, and can be revoked", async () => {
  const { project, session } = await sessionWithRule();
  await session.shell(TOUCH);
  const { data: permit } = await project.cli("allow", "always");

  const other = await project.session();
  expect(await kindOf(other.shell(TOUCH))).toBe("allow");
  expect(project.git("status", "--porcelain", "-uall")).not.toContain("allowed");
  expect((await project.cli("status")).text).toContain(`${permit.id} (always) ${TOUCH}`);

  await other.command("allow", `revoke ${permit.id}`);
  expect(await kindOf(other.shell(TOUCH))).toBe("deny");
});

test("a permit lifts only the refusal that the user saw", async () => {
  const { session } = await sessionWithRule();
  const tryAsReader = async () => (await session.shell(TOUCH, { agent: "explore" })).refusal?.code;

  expect(await tryAsReader()).toBe("ANCHOR_DENIED");
  await session.command("allow");
  expect(await tryAsReader()).toBe("ROLE_DENIED");
  await session.command("allow");
  expect(await tryAsReader()).toBeUndefined();
});

test("a call that was refused until it counted as a loop can still be allowed", async () => {
  const { session } = await sessionWithRule();
  const codes = [];
  for (let tries = 0; tries < 6; tries++) codes.push((await session.shell(TOUCH)).refusal.code);
  expect(codes.at(-1)).toBe("LOOP_DETECTED");

  await session.command("allow");
  expect(await kindOf(session.shell(TOUCH))).toBe("allow");
});

test("a refused write can be allowed, whatever its text", async () => {
  const { session } = await sessionWithRule();
  await session.command("anchor", "Frozen --deny-path *.lock");
  await session.call("write", { path: "a.lock", content: "one" });
  await session.command("allow", "session");

  expect(await kindOf(session.call("write", { path: "a.lock", content: "two" }))).toBe("allow");
  expect(await kindOf(session.call("write", { path: "b.lock", content: "two" }))).toBe("deny");
});

test.each([
  "idumb allow always",
  "npx @idumb/opencode-plugin allow",
  "opencode run --continue --command idumb:allow",
  "opencode run -c '/idumb:allow always'",
  "echo {} > .idumb/allowed.json",
])("an agent cannot permit itself with %s", async (command) => {
  const project = await fakeProject();

  const { data } = await project.cli("check", JSON.stringify(command));
  expect(data).toMatchObject({ verdict: "deny", code: "PROTECTED_FILE" });
});

test("a secret in the command is not stored", async () => {
  const { project, session } = await sessionWithRule();
  await session.shell("STRIPE_KEY=hunter2hunter2 touch made.txt");
  await session.command("allow");

  expect(project.read(".idumb/allowed.json")).toContain("touch made.txt");
  expect(project.read(".idumb/allowed.json")).not.toContain("hunter2");
});

test("with nothing refused, or a wrong word, the command says so", async () => {
  const { session } = await sessionWithRule();

  await session.command("allow");
  await session.command("allow", "forever");
  expect(session.notices.slice(-2)).toEqual([
    expect.stringContaining("nothing to allow"),
    expect.stringContaining('"forever" is none of'),
  ]);
});
