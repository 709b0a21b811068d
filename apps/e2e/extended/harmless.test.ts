import { appendFileSync, cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import {
  bash,
  block,
  bundleFolder,
  call,
  hang,
  prefixBreaks,
  returns,
  task,
  until,
  useHost,
  write,
} from "../src/harness/index.js";

const host = useHost();

test("with no settings, iDumb adds at most 3,000 characters, and leaves no trace", async () => {
  const sizes = [];
  for (const idumb of [false, true]) {
    const project = await host.project({ idumb, files: { "tsconfig.json": {} } });
    const session = await project.session();
    const turn = await session.say("Hello", { replies: [bash("echo hi"), "done"] });
    sizes.push(JSON.stringify(turn.first.body).replaceAll(project.root, "").length);
    await session.compact();
    if (idumb) await session.command("idumb:anchor", "list");
    expect(turn.results).toEqual(["hi\n"]);
    expect(project.git("status", "--porcelain")).toBe("");
    expect(project.toasts).toEqual([]);
  }
  expect(sizes[1] - sizes[0]).toBeGreaterThan(0);
  expect(sizes[1] - sizes[0]).toBeLessThanOrEqual(3000);
  expect(host.output).not.toMatch(/idumb|Answered/i);
});

test("the model is sent each tool's arguments as iDumb describes them", async () => {
  const project = await host.project({ files: { "tsconfig.json": {} } });
  const { tools } = (await (await project.session()).say("Hello")).first.body;
  const own = tools.map((tool) => tool.function).filter(({ name }) => name.startsWith("idumb_"));
  expect(own.map(({ parameters }) => parameters.required)).toEqual(Array(5).fill(["action"]));
  expect(own.find(({ name }) => name === "idumb_style").parameters).toEqual({
    type: "object",
    properties: { action: { type: "string", enum: ["list", "set", "info", "reset"] }, name: { type: "string" } },
    required: ["action"],
  });
});

test("when nothing can be stored, the fault is toasted once and the rules are still sent", async () => {
  const files = { ".idumb/brain/anchors.json": '{"anchors": [{"content": "Never push"}]}', ".idumb/sessions": "" };
  const project = await host.project({ files });
  const session = await project.session();
  const turn = await session.say("Go", { replies: [call("idumb_anchor", { action: 5 }), bash("echo hi"), "done"] });
  expect(turn.results).toEqual([expect.stringContaining("Invalid argument action"), "hi\n"]);
  expect(turn.last.system).toContain("Never push");
  await project.toast(".idumb");
  expect(new Set(project.toasts.map(({ message }) => message)).size).toBe(project.toasts.length);
});

test.each([
  ["is a file", { ".idumb": "not a folder" }],
  [
    "holds rubbish",
    { ".idumb/brain/config.json": "\0{", ".idumb/brain/anchors.json": "[[", ".idumb/brain/state.json": "7" },
  ],
  ["has folders for files", { ".idumb/brain/config.json/a": "", ".idumb/brain/anchors.json/a": "", ".idumb/logs": "" }],
])("when .idumb %s, the plugin still loads, says so, and holds the roles", async (_, files) => {
  const project = await host.project({ files });
  const session = await project.session();
  const built = await session.say("Go", { replies: [bash("echo hi"), "done"] });
  expect([built.error, built.results]).toEqual([undefined, ["hi\n"]]);
  expect(built.first.tools).toContain("idumb_anchor");
  await project.toast(/\.idumb|\.json/);

  await session.say("Go", { agent: "plan", replies: [bash("touch made"), "done"] });
  expect(project.exists("made")).toBe(false);
});

test("two projects in one process keep apart", async () => {
  const names = ["left", "right"];
  const projects = [await host.project(), await host.project({ settings: { delegation: { idleSeconds: 2 } } })];
  for (const [side, name] of names.entries()) {
    await projects[side].cli("anchor", "add", `No ${name} file`, "--deny-path", name);
  }

  const sessions = await Promise.all(projects.map((project) => project.session()));
  const slowChild = [() => sleep(3500, "Finished")];
  const script = {
    replies: [bash("touch left"), bash("touch right"), task("general", "Take your time"), "done"],
    children: { general: slowChild },
  };
  const turns = await Promise.all(sessions.map((session) => session.say("Go", script)));
  expect(turns[0].results[2]).toContain("Finished");
  expect(turns[1].results[2]).toContain("TIMEOUT");

  for (const [side, project] of projects.entries()) {
    const [own, other] = [names[side], names[1 - side]];
    expect([project.exists(own), project.exists(other)]).toEqual([false, true]);
    expect(turns[side].last.system).toContain(`No ${own} file`);
    await project.toast(`No ${own} file`);
    expect(JSON.stringify([project.requests, project.toasts])).not.toContain(`No ${other} file`);
    expect(project.exists(`.idumb/sessions/${sessions[1 - side].id}`)).toBe(false);
  }
});

// OpenCode 1 ends a project's turns before it reloads the plugins.
describe.runIf(host.version === 2)("a reload of the plugin in mid-turn", () => {
  /** A project with a copy of the bundle. `reload` changes the copy, as an update would, and waits for the new code. */
  async function reloadableProject(name, options = {}) {
    const copy = join(host.folder, name);
    cpSync(bundleFolder(), copy, { recursive: true });
    const project = await host.project({ ...options, config: { plugin: [copy] } });

    const reload = async () => {
      const [entry, marker] = [join(copy, "dist/index.js"), join(copy, "reloaded")];
      const [, plugin] = /(\w+) as default/.exec(readFileSync(entry, "utf8"));
      const announce = `{
        const { setup } = ${plugin};
        ${plugin}.setup = (context) => setup(context).finally(() => Bun.write(${JSON.stringify(marker)}, ""));
      }`;
      appendFileSync(entry, `\n${announce}\n`);
      await until(() => existsSync(marker));
    };
    return { project, reload };
  }

  test("keeps the rules, the notes, the count of a loop and the prefix", async () => {
    const { project, reload } = await reloadableProject("reloaded-in-a-turn");
    await project.cli("anchor", "add", "The lock is frozen", "--deny-path", "frozen.lock");
    const session = await project.session();
    const failing = bash("cat nothing");
    const turn = await session.say("Go", {
      replies: [
        call("idumb_anchor", { action: "add", text: "Uses port 81" }),
        failing,
        failing,
        () => reload().then(() => failing),
        write("frozen.lock"),
        "done",
      ],
    });
    expect(turn.results.slice(3)).toEqual(
      [/LOOP_DETECTED/, /^ANCHOR_DENIED/].map((text) => expect.stringMatching(text)),
    );
    expect(prefixBreaks(session.requests)).toEqual([]);

    await session.compact();
    expect((await session.say("Go on")).first.system).toContain("Uses port 81");
  });

  test("keeps a delegation: its running call, its receipt and the check of its claims", async () => {
    const { project, reload } = await reloadableProject("reloaded-in-a-delegation");
    const claim = returns({ artifacts: [{ type: "file", path: "late.txt" }] });
    const waiting = bash("touch .git/waiting; until test -f .git/go; do sleep 0.1; done; touch during.txt");
    const turn = (await project.session()).start("Go", {
      replies: [task("idumb-builder", "Build"), "done"],
      children: { "idumb-builder": [write("early.txt"), waiting, claim, write("late.txt"), claim] },
    });
    await until(() => project.exists(".git/waiting"));
    await reload();
    project.write(".git/go", "");

    const [result] = (await turn.done).results;
    expect(result).toContain('"status":"success"');
    for (const file of ["early.txt", "during.txt", "late.txt"]) expect(block(result, "RECEIPT")).toContain(file);
    expect(JSON.parse((await project.cli("status", "--json")).stdout).delegations).toMatchObject([
      { status: "success" },
    ]);
  });

  test("keeps a delegation's deadline", async () => {
    const settings = { delegation: { idleSeconds: 5 } };
    const { project, reload } = await reloadableProject("reloaded-in-a-stall", { settings });
    const turn = (await project.session()).start("Go", {
      replies: [task("general", "Build"), "done"],
      children: { general: [hang("Half way")] },
    });
    await until(() => turn.children.size > 0);
    await reload();
    expect(turn.results).toEqual([]);

    await turn.done;
    expect(turn.results[0]).toMatch(/"TIMEOUT"[\s\S]*Half way/);
  });
});
