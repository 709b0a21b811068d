import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import {
  bash,
  EMPTY_SUMMARY,
  edit,
  hang,
  httpError,
  mcp,
  overflow,
  PATCH_MODEL,
  parallel,
  patch,
  prefixBreaks,
  read,
  task,
  until,
  useHost,
  write,
} from "../src/harness/index.js";
import { hasTmux, Terminal } from "../src/harness/terminal.js";

const host = useHost();
const bare = async (options) => (await host.project({ idumb: false, ...options })).session();

/** Does what iDumb does, in the smallest way: it refuses `false` with a toast, answers /hello, and counts its loads. */
const PLUGIN = `
  import { appendFileSync } from "node:fs";
  const toast = { message: "hello", variant: "info" };
  export default {
    id: "sample",
    async server({ client, directory }) {
      appendFileSync(directory + "/.git/loads", "x");
      return {
        config: async (config) => { config.command = { hello: { template: "unused" } }; },
        "command.execute.before": async ({ sessionID }) => {
          const parts = [{ type: "text", text: "Hello there", ignored: true }];
          await client.session.prompt({ path: { id: sessionID }, body: { noReply: true, parts } });
          throw new Error("Answered");
        },
        "tool.execute.before": async (_, { args }) => {
          if (args.command !== "false") return;
          await client.tui.showToast({ body: toast });
          throw new Error('No "false".\\nTry true.');
        },
      };
    },
    async setup(ctx) {
      if (!ctx.session) return;
      appendFileSync(ctx.location.directory + "/.git/loads", "x");
      const rpc = await ctx.rpc.register({ id: "idumb", methods: {}, events: { toast: { schema: { type: "object" } } } }, {});
      const execute = async ({ sessionID }) => {
        await ctx.session.synthetic({ sessionID, text: "<!-- IDUMB:ANSWER -->", description: "Hello there", resume: false });
      };
      await ctx.command.transform((commands) => commands.add({ name: "hello", execute }));
      await ctx.tool.hook("execute.before", async ({ input }) => {
        if (input.command !== "false") return;
        await rpc.events.emit("toast", toast);
        throw new Error('No "false".\\nTry true.');
      });
    },
  };`;

test("a turn runs real tools, and titles are kept apart", async () => {
  const session = await bare({ files: { "sub/a.txt": "in sub\n" } });
  const turn = await session.say("Go", {
    replies: [
      parallel(bash("echo one"), write("f", "too\n")),
      read("f"),
      edit("f", "too", "two"),
      parallel(bash("cat f"), bash("cat a.txt", { workdir: session.project.path("sub") })),
      "done",
    ],
  });
  const anything = expect.any(String);
  expect(turn.results).toEqual(["one\n", anything, expect.stringContaining("1: too"), anything, "two\n", "in sub\n"]);
  expect(turn.error).toBeUndefined();
  expect(session.requests).toHaveLength(5);
  await until(() => session.project.titles.length === 1);
  expect(host.model.refused).toEqual([]);
});

test("each project has its own agents, and the host's files do not dirty git", async () => {
  const session = await bare({ files: { ".opencode/agents/poet.md": "---\nmode: primary\n---\nYou write verse." } });
  const replies = [patch("*** Add File: poem", "+Roses"), "done"];
  const turn = await session.say("Go", { agent: "poet", model: PATCH_MODEL, replies });
  expect(turn.first.system).toContain("You write verse.");
  expect(session.project.git("status", "--porcelain")).toBe("?? poem");
});

test("a plugin's refusals, toasts and answers read alike, stay in their project, and outlive a reload", async () => {
  const [session, neighbour] = [await bare({ plugins: [PLUGIN] }), await bare()];
  const { project } = session;
  const script = { replies: [bash("false"), "done"] };
  expect((await session.say("Go", script)).results).toEqual(['No "false".\nTry true.']);
  expect((await neighbour.say("Go", script)).results[0]).not.toContain("Try true");
  expect(await project.toast("hello")).toMatchObject({ variant: "info" });
  expect(neighbour.project.toasts).toEqual([]);

  expect((await session.command("hello")).requests).toEqual([]);
  expect(await session.notices()).toEqual(["Hello there"]);
  await project.close();
  await session.say("Again");
  expect(await session.notices()).toEqual(["Hello there"]);
  expect(project.read(".git/loads")).toBe("xx");
});

test("children are scripted by agent or by prompt, and can be resumed", async () => {
  const session = await bare();
  const turn = await session.say("Go", {
    replies: [parallel(task("explore", "Look"), task("general", "Job A"), task("general", "Job B")), "done"],
    children: { explore: ["seen"], "Job A": [bash("echo a"), "did A"], "Job B": [httpError(400)] },
  });
  expect(turn.results).toEqual([expect.stringContaining("seen"), expect.stringContaining("did A"), expect.any(String)]);
  expect(turn.child("Job A").results).toEqual(["a\n"]);
  expect(turn.child("Job A").first.parent).toBe(session.id);

  const resumed = await session.say("More", {
    replies: [task("general", "Job C", { resumes: turn.child("Job A").first.session }), "done"],
    children: { general: ["did C"] },
  });
  expect(resumed.child("general").first.conversation).toContain("did A");
  expect(await session.children()).toHaveLength(3);
});

test("subagents nest as deep as the project says", async () => {
  const agent = { middle: { mode: "subagent", permission: { task: "allow" } } };
  const session = await bare({ config: { agent }, nesting: 2 });
  const turn = await session.say("Go", {
    replies: [task("middle", "Hand on"), "done"],
    children: { middle: [task("general", "Work"), "handed on"], general: ["worked"] },
  });
  expect(turn.child("middle").results).toEqual([expect.stringContaining("worked")]);
});

test("an MCP server's tool is called", async () => {
  const command = [process.execPath, fileURLToPath(new URL("../test/fixtures/lean-lsp.mjs", import.meta.url))];
  const session = await bare({ config: { mcp: { "lean-lsp": { type: "local", command } } } });
  await session.project.mcpConnected();
  const turn = await session.say("Go", { replies: [mcp("lean-lsp", "lean_goal", { file_path: "A.lean" }), "done"] });
  expect(turn.results).toEqual(["⊢ True in A.lean"]);
});

test("compaction, by hand and by overflow, drops everything and breaks the prefix", async () => {
  const session = await bare();
  await session.say("Remember the walrus");
  await session.say("And more");
  expect(prefixBreaks(session.requests)).toEqual([]);
  expect((await session.compact()).compactions).toHaveLength(1);
  const turn = await session.say("Go", { replies: [overflow(), "continued"] });
  expect(turn.compactions).toHaveLength(1);
  expect(turn.last.text).not.toContain("walrus");
  expect(await session.summaries()).toEqual(Array(2).fill(expect.stringContaining(EMPTY_SUMMARY)));
  expect(prefixBreaks(session.requests)).toHaveLength(2);
});

test("with snapshots, a turn can be undone and redone", async () => {
  const session = await bare({ config: { snapshot: true } });
  await session.say("Work", { replies: [write("f"), "done"] });
  const [first] = await session.messages();
  expect(first).toMatchObject({ role: "user", text: "Work" });
  await session.undo(first.id);
  expect(session.project.exists("f")).toBe(false);
  await session.redo();
  expect(session.project.exists("f")).toBe(true);
});

test("a script that runs out or throws fails the turn", async () => {
  const session = await bare();
  await expect(session.say("Go", { replies: [bash("true")] })).rejects.toThrow("ran out after 1");
  const other = await session.project.session();
  await expect(other.say("Go", { replies: () => Promise.reject(new Error("boom")) })).rejects.toThrow("boom");
});

test("a permission prompt is answered, or fails a turn that did not expect it", async () => {
  const session = await bare({ config: { permission: { edit: "ask" } } });
  const replies = [write("f", "x"), "done"];
  expect((await session.say("Go", { replies, permission: "once" })).permissions).toMatchObject([
    { permission: "edit", patterns: ["f"] },
  ]);
  expect(session.project.read("f")).toBe("x");
  await expect(session.say("Again", { replies })).rejects.toThrow("Unexpected permission prompt");
});

test("a hung turn can be aborted, a failed one says why, and a session outlives a crash", async () => {
  const session = await bare();
  const turn = session.start("First", { replies: [hang("partial")] });
  await until(() => turn.requests.length);
  expect(await session.project.busySessions()).toEqual([session.id]);
  await session.abort();
  expect((await turn.done).error).toContain("Aborted");
  expect((await session.say("Fail", { replies: [httpError(400)] })).error).toContain("scripted failure");
  await host.restart("crash");
  expect((await session.say("Second")).first.conversation).toContain("First");
});

test("opencode run is scripted too", async () => {
  const project = await host.project({ idumb: false });
  const { code, stdout, turn } = await project.run(["Go"], { replies: [bash("echo one"), "all done"] });
  expect([code, stdout.trim(), turn.results]).toEqual([0, "all done", ["one\n"]]);
});

test.runIf(hasTmux)("the TUI is scripted too", async () => {
  const terminal = new Terminal(await host.project({ idumb: false }), 100, 30);
  onTestFinished(() => terminal.close());
  terminal.script({ replies: ["A scripted answer."] });
  await terminal.shows("Ask anything");
  await terminal.enter("Say something");
  expect(await terminal.shows("A scripted answer.")).toContain("Say something");
});

test.runIf(host.version === 2)("OpenCode 2 runs without the plugins that look for services", async () => {
  const session = await bare({ plugins: [PLUGIN] });
  await session.say("Go");
  const ids = (await session.project.api("GET", "/api/plugin")).map(({ id }) => id);
  expect(ids).toContain("sample");
  // The host does not let a config remove its own provider. That one has no local server to look for.
  expect(ids.filter((id) => /^opencode\.(provider\.|websearch\.|wellknown|browser)/.test(id))).toEqual([
    "opencode.provider.opencode",
  ]);
  expect(host.model.refused).toEqual([]);
});
