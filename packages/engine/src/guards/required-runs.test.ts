import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { delegate, fakeProject, returns, shell } from "../testing/index.js";

const COMMIT = "git commit --allow-empty -qm x";

async function start(files = {}, rule = {}) {
  const rules = [{ require: ["sh check.sh"], before: ["git commit*"], ...rule }];
  const project = fakeProject({
    settings: { safety: { enabled: false } },
    files: {
      ".idumb/brain/anchors.json": { version: 1, anchors: [{ content: "Check before you commit", rules }] },
      ".gitignore": "*.log\n",
      "check.sh": "echo run >> report.txt; test ! -e broken",
      ...files,
    },
  });
  const session = await project.session();

  // Each commit is worded anew, so that no loop is seen.
  let count = 0;
  const commit = async (before = "") => (await session.shell(`${before}${COMMIT}${++count}`)).refusal?.reason ?? "ran";
  return { project, session, commit };
}

test("a run holds through staging, commits and a restart, until anyone changes a file", async () => {
  const { project, session, commit } = await start({ ".gitattributes": "*.txt text\n" });
  expect(await commit()).toContain("`sh check.sh` has not passed in this session");

  project.write("windows.txt", "a\r\nb\r\n");
  rmSync(project.path("README.md"));
  await session.shell("sh check.sh");
  await session.shell("git add -A");
  expect(await commit()).toBe("ran");

  await project.restart();
  project.write("ignored.log", "x");
  expect(await commit("echo x > other.log && ")).toBe("ran");
  expect(await commit("echo x > a.txt && ")).toContain("a change that this command makes first");
  expect((await project.cli("check", `"${COMMIT}"`)).data).toMatchObject({ verdict: "deny" });

  project.write("windows.txt", "the user's edit");
  expect(await commit()).toContain("has not passed since the files last changed");
});

test("a subagent's run counts, and another session's does not", async () => {
  const { project, session, commit } = await start();
  const children = { general: [shell("sh check.sh"), returns()] };
  await session.say("Go", { replies: [delegate("general", "Check"), "Done."], children });

  expect(await commit()).toBe("ran");
  expect(await (await project.session()).shell(COMMIT)).toMatchObject({ kind: "deny" });
});

test("a run whose failure could be hidden, or that a change follows, is not recorded", async () => {
  const { project, session, commit } = await start({ "make.sh": "date > made" });
  const lines = ["; true", " || true", " | tail", " & wait", " --help", " && echo x > a", " && sh make.sh"];

  for (const line of lines) {
    await session.shell(`sh check.sh${line}`);
    expect(await commit(), line).not.toBe("ran");
  }

  project.write("broken", "");
  await session.shell("sh check.sh");
  expect(await commit()).not.toBe("ran");

  await session.shell("rm broken && bash -c 'set -o pipefail; sh check.sh | tee out.txt'");
  expect(await commit()).toBe("ran");
});

test("in one line, the run must guard the command", async () => {
  const { project } = await start({
    "package.json": {
      scripts: {
        ci: "sh check.sh && echo",
        lax: "sh check.sh; echo",
        save: COMMIT,
        safe: COMMIT,
        presafe: "sh check.sh",
      },
    },
    Makefile: `save: check\n\t${COMMIT}\ncheck:\n\tsh check.sh\n`,
  });
  const verdictOf = async (line) =>
    (await project.cli("check", `"${line.replace("Y", COMMIT).replace("X", "sh check.sh")}"`)).data.verdict;

  const guarded = ["X && Y", "X > out && git add -A && Y", "set -e; X; Y", "X || exit 1; Y", "if X; then Y; fi"];
  const wrapped = ["npm run ci && Y", "X && npm install && Y", "X && npm run save", "npm run safe", "make save"];
  for (const line of [...guarded, ...wrapped, "Y --dry-run", "cd /tmp && Y"])
    expect(await verdictOf(line), line).toBe("allow");

  const unguarded = [
    "X; Y",
    "X || Y",
    "X | tail && Y",
    "X & Y",
    "Y && X",
    "X && node -e 'fs.writeFileSync(a)' && Y",
    "X --help && Y",
    "X && npm install -D left-pad && Y",
    "X && sed -i s/a/b/ a && Y",
  ];
  for (const line of [...unguarded, "npm run lax && Y", "npm run save"])
    expect(await verdictOf(line), line).toBe("deny");
});

test("each required command is due by itself, and it works outside git", async () => {
  const { project, session } = await start({}, { require: ["sh check.sh", "true"], before: ["touch*"] });
  rmSync(project.path(".git"), { recursive: true });

  await session.shell("sh check.sh");
  expect((await session.shell("touch a")).refusal?.next).toContain("Run `true` ");
  await session.shell("true");
  expect(await session.shell("touch b")).toMatchObject({ kind: "allow" });
  expect(await session.shell("touch c")).toMatchObject({ kind: "deny" });
});
