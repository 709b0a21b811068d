import { expect, test } from "vitest";
import { DECLINED, fakeProject } from "../testing/index.js";

async function sessionWith(rule, options = {}) {
  const anchors = { anchors: [{ content: "The rule", rules: [rule] }] };
  const project = fakeProject({ ...options, files: { "a.txt": "a\n", ".idumb/brain/anchors.json": anchors } });
  return { project, session: await project.session() };
}

test("a rule that asks runs the call only once the user agrees", async () => {
  const { project, session } = await sessionWith({ askCommands: ["touch *"], askPaths: ["db/**"], except: ["*.md"] });

  const declined = await session.shell("touch made");
  expect(declined).toMatchObject({ kind: "ask", refusal: { code: "ANCHOR_DENIED" }, text: DECLINED });
  expect(declined.refusal.reason).toContain('"The rule"');
  expect((await session.shell("touch made", { isUnattended: true })).kind).toBe("deny");
  expect(project.exists("made")).toBe(false);

  await session.shell("touch made too", { approves: true });
  expect(project.exists("made")).toBe(true);

  expect((await session.call("write", { path: "db/a.sql", content: "" })).kind).toBe("ask");
  expect((await session.call("write", { path: "db/a.md", content: "" })).kind).toBe("allow");
});

test("a refusal names what to use, and an excepted command may write the rule's paths", async () => {
  const { session } = await sessionWith({
    denyPaths: ["copy.txt"],
    except: ["cp a.txt *"],
    instead: "cp a.txt copy.txt",
  });

  expect((await session.shell("echo b > copy.txt")).refusal.next).toBe("Use `cp a.txt copy.txt` instead.");
  expect((await session.shell("cp a.txt copy.txt")).kind).toBe("allow");
});

test("a rule for a branch follows switches, worktrees and a detached head", async () => {
  const { project, session } = await sessionWith({
    denyCommands: ["git commit*"],
    denyPaths: ["b.txt"],
    onBranch: ["trunk"],
  });
  const commit = "git commit --dry-run";
  const kindOf = async (command) => (await session.shell(`false && ${command}`)).kind;
  project.git("branch", "-M", "trunk");
  project.git("worktree", "add", "-q", "-b", "side", "trees/side");

  for (const command of [commit, `git checkout a.txt && ${commit}`, `git branch x && ${commit}`, "touch b.txt"]) {
    expect(await kindOf(command), command).toBe("deny");
  }
  for (const command of [
    `git switch -c x && ${commit}`,
    `git checkout -b x && ${commit}`,
    `git checkout --detach && ${commit}`,
    `gh pr checkout 12 && ${commit}`,
    "git -C trees/side commit",
    `cd trees/side && ${commit}`,
    `git worktree add trees/new && cd trees/new && ${commit}`,
    "echo > trees/side/b.txt",
  ]) {
    expect(await kindOf(command), command).toBe("allow");
  }

  project.git("switch", "-q", "--detach");
  expect(await kindOf(`${commit} -a`)).toBe("allow");
  expect(await kindOf(`git switch trunk && ${commit}`)).toBe("deny");
  expect(await kindOf(`git checkout - && ${commit}`)).toBe("deny");
  expect(await kindOf(`${commit} && git switch trunk`)).toBe("allow");
});

test("a glob that names a branch stops a push that only implies it", async () => {
  const { project, session } = await sessionWith({ denyCommands: ["git push * trunk"] });
  const kindOf = async (command) => (await session.shell(`false && ${command}`)).kind;
  project.git("branch", "-M", "trunk");

  for (const command of [
    "git push",
    "git push -q origin",
    "git push -u origin HEAD",
    'git push origin "$(git branch --show-current)"',
  ]) {
    expect(await kindOf(command), command).toBe("deny");
  }
  for (const command of ["git switch -c x && git push", "git push origin x", "git push --tags", "git stash push"]) {
    expect(await kindOf(command), command).toBe("allow");
  }
});
