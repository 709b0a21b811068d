import { SessionChanges, Storage } from "@idumb/core";
import { describe, expect, test, vi } from "vitest";
import { delegate, fakeProject, fakeSession, shell } from "../testing/index.js";

const files = { "a.txt": "one\n", "b.txt": "two\n", ".gitignore": ".env\n" };

describe("what only agents made in this session is discarded with a copy and no question", () => {
  test.each([
    ["echo new > c.txt", "rm c.txt"],
    ["echo more >> a.txt", "git checkout -- a.txt"],
    ["sed -i.bak s/one/1/ a.txt && echo x >> b.txt && git add a.txt", "git reset --hard"],
    ["mkdir d && echo 1 > d/1 && cp a.txt d/2", "rm -r d"],
    ["mv a.txt c.txt", "rm c.txt"],
    [`node -e "fs.writeFileSync('c' + '.txt', 'x')"`, "git clean -f"],
    ["echo A=1 > .env", "rm .env"],
  ])("%s, then %s", async (work, discard) => {
    const session = await fakeSession({ files });
    await session.shell(work);

    expect(await session.shell(discard)).toMatchObject({ kind: "save" });
  });

  test("after a restart and a subagent's work too, but not in another session", async () => {
    const project = fakeProject({ files });
    const session = await project.session();
    await session.shell("echo main >> a.txt");
    await session.say("Go", {
      replies: [delegate("general", "Edit")],
      children: { general: [shell("echo child >> a.txt")] },
    });
    await project.restart();

    const calls = await new SessionChanges(new Storage(project.root), session.id).read();
    expect(calls.map((call) => [call.session === session.id, call.files[0]?.path])).toEqual([
      [true, "a.txt"],
      [false, "a.txt"],
    ]);

    const other = await project.session();
    expect(await other.shell("git restore a.txt")).toMatchObject({ kind: "ask" });
    expect(await session.shell("git restore a.txt")).toMatchObject({ kind: "save" });
    expect(project.read("a.txt")).toBe("one\n");
  });

  test("where git checks files out with CRLF", async () => {
    const session = await fakeSession({ files: { ...files, ".gitattributes": "*.txt text eol=crlf\n" } });
    session.project.write("a.txt", "one\r\n");
    await session.shell("echo more >> a.txt");

    expect(await session.shell("rm a.txt")).toMatchObject({ kind: "save" });
  });

  test("on top of what the user staged, as long as that stays", async () => {
    const session = await fakeSession({ files });
    session.project.write("a.txt", "mine\n");
    session.project.git("add", "a.txt");
    await session.shell("echo more >> a.txt");

    expect(await session.shell("git reset --hard")).toMatchObject({ kind: "ask" });
    expect(await session.shell("git restore a.txt")).toMatchObject({ kind: "save" });
  });
});

describe("a file stays the user's", () => {
  test.each([
    ["echo more >> a.txt", "git restore a.txt"],
    ["mv a.txt c.txt", "rm c.txt"],
    ["mv a.txt c.txt && echo more >> c.txt", "rm c.txt"],
    ["git stash && git stash pop", "git restore a.txt"],
  ])("through %s", async (work, discard) => {
    const session = await fakeSession({ files });
    session.project.write("a.txt", "mine\n");
    await session.shell(work);

    expect(await session.shell(discard)).toMatchObject({ kind: "ask", refusal: { code: "DESTRUCTIVE_COMMAND" } });
  });

  test("once they have edited what an agent made, whatever the agent adds", async () => {
    const session = await fakeSession({ files });
    await session.shell("echo new > c.txt");
    session.project.write("c.txt", "new\nmine\n");
    expect(await session.shell("rm c.txt")).toMatchObject({ kind: "ask" });

    await session.shell("echo more >> c.txt");
    expect(await session.shell("rm c.txt")).toMatchObject({ kind: "ask" });
    expect(session.project.read("c.txt")).toBe("new\nmine\nmore\n");
  });

  test("if nothing ties it to the script during which it appeared", async () => {
    const session = await fakeSession({ files: { ...files, "run.sh": "echo x > c.txt\n" } });
    await session.shell("sh run.sh");

    expect(await session.shell("rm c.txt")).toMatchObject({ kind: "ask" });
  });
});

test("replacing a file takes a copy only of the user's work", async () => {
  const session = await fakeSession({ files });
  session.project.write("b.txt", "mine\n");

  const kinds: string[] = [];
  for (const [at, path] of ["a.txt", "a.txt", "b.txt", "b.txt"].entries()) {
    kinds.push((await session.call("write", { path, content: `Version ${at}\n` })).kind);
  }
  expect(kinds).toEqual(["allow", "allow", "save", "allow"]);
});

test.each([{ enabled: false }, { allowCommands: ["git restore *"] }])("%j leaves a discard alone", async (safety) => {
  const session = await fakeSession({ files, settings: { safety } });
  session.project.write("a.txt", "mine\n");

  expect(await session.shell("git restore a.txt")).toMatchObject({ kind: "allow" });
});

test("a call that only reads starts no git process", async () => {
  const session = await fakeSession({ files });
  const { project } = session;
  project.write("a.txt", "mine\n");
  await session.shell("ls");

  // Each git process that starts writes to this file.
  const trace = project.path("../git-trace");
  vi.stubEnv("GIT_TRACE", trace);

  await session.call("read", { path: "a.txt" });
  for (const command of ["cat a.txt | wc -l", "find . -name '*.txt' | xargs grep -c 'rm -rf'", "ls 2>/dev/null"]) {
    expect(await session.shell(command)).toMatchObject({ kind: "allow" });
  }
  for (const command of ["git status", "git diff --name-only | xargs cat", "git stash list", "git clean -nd"]) {
    expect((await project.cli("check", JSON.stringify(command))).data).toMatchObject({ verdict: "allow" });
  }
  expect(project.exists(trace)).toBe(false);

  await session.shell("rm a.txt");
  expect(project.exists(trace)).toBe(true);
});
