import { Refusal } from "@idumb/core";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { codesOf, delegate, fakeProject, fakeSession, write } from "../testing/index.js";
import { ALLOW, strictest } from "../verdict.js";
import { GUARDS } from "./index.js";

const verdict = (kind, code) => ({ kind, refusal: new Refusal(code, "A reason.", "A next step.") });
const codeOf = (outcome) => outcome.refusal?.code ?? outcome.kind;

/** Has the engine ask these guards in place of its own, until the test ends. */
function useGuards(guards) {
  vi.spyOn(GUARDS, Symbol.iterator).mockImplementation(() => [...guards].values());
}

test("the strictest verdict wins, in any order", () => {
  const ranked = [
    verdict("deny", "LOOP_DETECTED"),
    verdict("deny", "ANCHOR_DENIED"),
    verdict("deny", "ROLE_DENIED"),
    verdict("deny", "VALIDATION_FAILED"),
    verdict("ask", "PROTECTED_FILE"),
    ALLOW,
  ];
  const property = fc.property(fc.shuffledSubarray(ranked), (some) => {
    expect(strictest(some)).toEqual(ranked.find((one) => some.includes(one)) ?? ALLOW);
  });

  fc.assert(property, { seed: 7 });
});

test("a call that several guards object to gets the same refusal, whichever is asked first", async () => {
  const project = fakeProject({ settings: { governance: { level: "strict" } } });
  await project.cli("anchor", 'No styles --deny-path ".idumb/brain/styles/**"');
  const style = { path: ".idumb/brain/styles/mine.md", content: "x" };

  for (const order of fc.sample(fc.shuffledSubarray([...GUARDS], { minLength: GUARDS.length }), {
    seed: 7,
    numRuns: 10,
  })) {
    useGuards(order);
    const session = await project.session();
    expect(codeOf(await session.call("write", style, { agent: "plan", approves: true }))).toBe("ANCHOR_DENIED");
  }
});

const fail = () => {
  throw new Error("It broke");
};
const FAULTS = {
  "a guard throws": () => useGuards([fail, ...GUARDS]),
  "a guard rejects": () => useGuards([...GUARDS, async () => fail()]),
  "the host cannot list its agents": (project) => vi.spyOn(project.host, "agents").mockImplementation(fail),
};

describe.each(Object.keys(FAULTS))("when %s", (fault) => {
  test("a builder goes on, and the user is told once", async () => {
    const session = await fakeSession();
    FAULTS[fault](session.project);

    await session.shell("touch a");
    await session.shell("touch b");
    expect(session.project.git("status", "--porcelain")).toBe("?? a\n?? b");
    expect(session.project.toasts).toEqual([expect.stringContaining("It broke")]);
  });

  test.each(["plan", "explore", "idumb-supreme-coordinator", "idumb-verifier"])("%s can only read", async (agent) => {
    const session = await fakeSession();
    FAULTS[fault](session.project);

    const outcomes = [
      await session.shell("touch a", { agent }),
      await session.call("write", { path: "b", content: "x" }),
      await session.call("move", { path: "." }),
      await session.call("read", { path: "README.md" }),
    ];
    expect(outcomes.map(codeOf)).toEqual(["ROLE_DENIED", "ROLE_DENIED", "ROLE_DENIED", "allow"]);
  });

  test("a builder that works for a reader is stopped too", async () => {
    const session = await fakeSession();
    const breakThenWrite = () => {
      FAULTS[fault](session.project);
      return write("a");
    };

    const turn = await session.say("Go", {
      agent: "plan",
      replies: [delegate("general", "Build")],
      children: { general: [breakThenWrite] },
    });
    expect(codesOf(turn.child("general").results)).toEqual(["ROLE_DENIED"]);
  });
});

test("a guard that fails takes no other guard's refusal with it", async () => {
  const session = await fakeSession();
  await session.command("anchor", "No a --deny-path a");
  useGuards([fail, ...GUARDS]);

  expect(codeOf(await session.shell("touch a"))).toBe("ANCHOR_DENIED");
});

test("a host that cannot tell a session's parent stops a restricted role, and no builder", async () => {
  const session = await fakeSession();
  await session.project.restart();
  vi.spyOn(session.project.host, "parentOf").mockImplementation(fail);

  expect(codeOf(await session.shell("touch a", { agent: "plan" }))).toBe("ROLE_DENIED");
  expect(codeOf(await session.shell("touch a", { agent: "build" }))).toBe("allow");
});

test("at observe nothing is asked or refused, even when a guard fails", async () => {
  const session = await fakeSession({ settings: { governance: { level: "observe" } } });
  const style = { path: ".idumb/brain/styles/mine.md", content: "x" };
  expect(codeOf(await session.call("write", style))).toBe("allow");
  expect((await session.call("idumb_todo", { action: "add", title: "More" }, { agent: "plan" })).text).toContain(
    "More",
  );
  expect(session.project.toasts).toEqual([]);

  useGuards([fail]);
  expect(codeOf(await session.shell("touch a", { agent: "plan" }))).toBe("allow");
});

test.each([
  { who: "a builder that nothing binds", outside: "allow" },
  { who: "a builder with a rule that is only words", rule: "Be kind", outside: "allow" },
  { who: "a builder with an enforced rule", rule: "No a --deny-path a", outside: "ANCHOR_DENIED" },
  { who: "a restricted role", agent: "plan", outside: "ROLE_DENIED" },
  { who: "a builder at strict", level: "strict", outside: "ROLE_DENIED" },
])("$who moves freely in the project, and leaving it gives $outside", async ({ rule, agent, level, outside }) => {
  const session = await fakeSession({ files: { "src/a.ts": "" }, settings: { governance: { level } } });
  session.project.git("init", "--quiet", "../other");
  if (rule) await session.command("anchor", rule);

  const outcomes = [];
  for (const path of ["src", "src/missing", "../other", "../missing"]) {
    outcomes.push(codeOf(await session.call("move", { path }, { agent })));
  }
  expect(outcomes).toEqual(["allow", "allow", outside, outside]);
});
