import { expect, test } from "vitest";
import {
  bash,
  call,
  EMPTY_SUMMARY,
  hang,
  httpError,
  overflow,
  PATCH_MODEL,
  parallel,
  prefixBreaks,
  task,
  until,
  useHost,
} from "../src/harness/index.js";

const host = useHost();
const bare = async (options) => (await host.project({ idumb: false, ...options })).session();

test("a turn runs real tools, and titles are kept apart", async () => {
  const session = await bare();
  const turn = await session.say("Go", {
    replies: [parallel(bash("echo one"), bash("echo two > f")), bash("cat f"), "done"],
  });
  expect(turn.results).toEqual(["one\n", expect.any(String), "two\n"]);
  expect(session.requests).toHaveLength(3);
  await until(() => session.project.titles.length === 1);
  expect(host.model.refused).toEqual([]);
});

test("each project has its own config and plugins, and the host's files do not dirty git", async () => {
  const session = await bare({
    files: { ".opencode/agents/poet.md": "---\nmode: primary\n---\nYou write verse." },
    plugins: [
      `export default async ({ client }) => ({ "chat.message": () => client.tui.showToast({ body: { message: "hello", variant: "info" } }) })`,
    ],
  });
  const turn = await session.say("Go", { agent: "poet", model: PATCH_MODEL });
  expect(turn.first.system).toContain("You write verse.");
  expect(turn.first.tools).toContain("apply_patch");
  await session.project.toast("hello");
  expect(session.project.git("status", "--porcelain")).toBe("");
});

test("children are scripted by agent or by prompt", async () => {
  const session = await bare();
  const turn = await session.say("Go", {
    replies: [parallel(task("explore", "Look"), task("general", "Job A"), task("general", "Job B")), "done"],
    children: { explore: ["seen"], "Job A": [bash("echo a"), "did A"], "Job B": [httpError(400)] },
  });
  expect(turn.results).toEqual([expect.stringContaining("seen"), expect.stringContaining("did A"), expect.any(String)]);
  expect(turn.child("Job A").results).toEqual(["a\n"]);
  expect(await session.children()).toHaveLength(3);
});

test("compaction, by hand and by overflow, drops everything and breaks the prefix", async () => {
  const session = await bare();
  await session.say("Remember the walrus");
  await session.say("And more");
  expect(prefixBreaks(session.requests)).toEqual([]);
  await session.compact();
  const turn = await session.say("Go", { replies: [overflow(), "continued"] });
  expect(turn.compactions).toHaveLength(1);
  expect(turn.last.text).not.toContain("walrus");
  expect(await session.summaries()).toEqual([EMPTY_SUMMARY, EMPTY_SUMMARY]);
  expect(prefixBreaks(session.requests)).toHaveLength(2);
});

test("a script that runs out or throws fails the turn", async () => {
  const session = await bare();
  await expect(session.say("Go", { replies: [bash("true")] })).rejects.toThrow("ran out after 1");
  const other = await session.project.session();
  await expect(other.say("Go", { replies: () => Promise.reject(new Error("boom")) })).rejects.toThrow("boom");
});

test("a permission prompt is answered, or fails a turn that did not expect it", async () => {
  const session = await bare({ config: { permission: { edit: "ask" } } });
  const replies = [call("write", { filePath: "f", content: "x" }), "done"];
  expect((await session.say("Go", { replies, permission: "once" })).permissions).toMatchObject([
    { permission: "edit" },
  ]);
  expect(session.project.read("f")).toBe("x");
  await expect(session.say("Again", { replies })).rejects.toThrow("Unexpected permission prompt");
});

test("a hung turn can be aborted, and a session outlives a crash", async () => {
  const session = await bare();
  const turn = session.start("First", { replies: [hang("partial")] });
  await until(() => turn.requests.length);
  await session.abort();
  expect((await turn.done).error).toContain("Aborted");
  await host.restart("crash");
  expect((await session.say("Second")).first.conversation).toContain("First");
});

test("opencode run is scripted too", async () => {
  const project = await host.project({ idumb: false });
  const { code, stdout, turn } = await project.run(["Go"], { replies: [bash("echo one"), "all done"] });
  expect([code, stdout.trim(), turn.results]).toEqual([0, "all done", ["one\n"]]);
});
