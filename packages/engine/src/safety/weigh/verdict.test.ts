import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, truncateSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { Authorship, type ToolUse } from "@idumb/core";
import type { FoundLoss, Place } from "@idumb/enforcement";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { ScratchRepository } from "../../testing/files.js";
import { isObjection, keepOf, type Verdict } from "../../verdict.js";
import { areDisposable } from "./disposable.js";
import { weighLosses } from "./verdict.js";

const IGNORED = `node_modules dist /out/* !/out/.gitkeep tmp *.log .env* !.env.example *.sqlite3 /notes /uploads /mystery
  /env /vendor *.local.json /lib /clean/*.js /server /.idumb`;

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "idumb-")));
const home = join(scratch, "home");
let project: ScratchRepository;
let place: Place;

function writeAll(paths: string): void {
  for (const path of paths.trim().split(/\s+/)) project.write(path, `New in ${path}\n`);
}

function addRepository(folder: string): void {
  project.write(`${folder}/a.txt`, "a\n");
  for (const args of ["init -q --template=", "add .", "commit -qm a"]) project.git("-C", folder, ...args.split(" "));
}

beforeAll(() => {
  vi.stubEnv("HOME", home);
  vi.stubEnv("XDG_CONFIG_HOME", join(home, ".config"));

  const tracked = "clean/a.ts src/a.ts src/b.ts staged.ts undone.ts gone.ts skipped.ts out/.gitkeep tools/build/a.sh";
  const files = Object.fromEntries(tracked.split(" ").map((path) => [path, "Committed\n"]));
  project = new ScratchRepository(home, { ...files, ".gitignore": IGNORED.split(/\s+/).join("\n") });
  place = { root: project.root, cwd: project.root, home };

  addRepository("../library");
  project.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", "../library", "modules/clean");
  project.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", "../library", "modules/edited");
  project.git("commit", "-qm", "Add submodules");
  project.git("clone", "-q", "../library", "cloned");
  addRepository("nested/own");

  writeAll("staged.ts undone.ts gone.ts");
  project.git("add", "staged.ts", "undone.ts", "gone.ts");
  project.write("undone.ts", "Committed\n");
  rmSync(project.path("gone.ts"));
  project.git("update-index", "--skip-worktree", "skipped.ts");

  writeAll(`
    src/a.ts skipped.ts draft.md src/build/new.ts tools/build/new.sh modules/edited/a.txt :odd[1].txt
    node_modules/x/.env node_modules/x/test.sqlite3 dist/a.js dist/deep/a.js.map out/a.js app.log vendor/x/key.pem
    env/pyvenv.cfg env/lib/a.py pkg/__pycache__/a.pyc coverage/index.html mystery/a.xyz
    lib/config.js clean/a.js tmp/test.db .idumb/sessions/1/journal.jsonl
    .env dev.sqlite3 notes/plan.md uploads/1.jpg settings.local.json tmp/a.txt tmp/db/dev.sqlite3
    many/1 many/2 many/3 many/4 many/5 many/6 huge.bin
    .git/index.lock ../Documents/a.txt ../.cache/pip/a ../../elsewhere/a.txt
  `);
  project.write("server", "\x7fELF");
  project.git("init", "-q", "--template=", "unborn");
  truncateSync(project.path("huge.bin"), 2 ** 31);
  mkdirSync(project.path("empty/inner"), { recursive: true });
  symlinkSync("../Documents", project.path("link"), "junction");
});

afterAll(() => {
  vi.unstubAllEnvs();
  rmSync(scratch, { recursive: true, force: true });
});

type Loss = FoundLoss extends infer Each ? (Each extends FoundLoss ? Omit<Each, "act"> : never) : never;

function weigh(command: string, losses: Loss[], where = place): Promise<Verdict> {
  const use: ToolUse = { kind: "shell", tool: "shell", input: {}, command, cwd: where.cwd, background: false };
  const act = { words: command.split(" ") } as FoundLoss["act"];
  const found = losses.map((loss) => ({ ...loss, act }));

  return weighLosses(found, use, { place: where, authorship: async () => new Authorship([]) });
}

function files(how: "discards" | "replaces", ...names: string[]): Extract<Loss, { kind: "files" }> {
  return { kind: "files", how, paths: names.map((name) => project.path(name)) };
}

function remove(name: string): Promise<Verdict> {
  return weigh(`rm -r ${name}`, [files("discards", name)]);
}

function keptBy(verdict: Verdict): string[] {
  return (keepOf(verdict)?.paths ?? []).map((path) => relative(project.root, path).replaceAll("\\", "/")).sort();
}

function reasonOf(verdict: Verdict): string {
  return isObjection(verdict) ? verdict.refusal.reason : "";
}

describe("removing", () => {
  test.each(
    `missing gone.ts empty clean src/b.ts node_modules node_modules/x/.env dist dist/deep out app.log vendor env pkg
    lib/config.js server tmp/test.db .idumb/sessions unborn
    tmp/a.txt modules/clean cloned .git/index.lock ../.cache/pip ../../elsewhere`.split(/\s+/),
  )("%s loses nothing", async (name) => {
    expect(await remove(name)).toEqual({ kind: "allow" });
  });

  test.each([
    ["coverage", "coverage/index.html"],
    ["mystery", "mystery/a.xyz"],
  ])("%s, which is probably output, is worth a copy and no question", async (name, kept) => {
    const verdict = await remove(name);

    expect([verdict.kind, keptBy(verdict)]).toEqual(["save", [kept]]);
  });

  test.each([
    ["src", ["src/a.ts", "src/build/new.ts"]],
    ["tools", ["tools/build/new.sh"]],
    ["modules", ["modules/edited/a.txt"]],
    ["tmp", ["tmp/db/dev.sqlite3"]],
    ["notes", ["notes/plan.md"]],
    ["uploads", ["uploads/1.jpg"]],
    ..."draft.md staged.ts skipped.ts :odd[1].txt link .env dev.sqlite3 settings.local.json"
      .split(" ")
      .map((name): [string, string[]] => [name, [name]]),
  ])("%s is asked about, by name and with a copy", async (name, kept) => {
    const verdict = await remove(name);

    expect([verdict.kind, keptBy(verdict)]).toEqual(["ask", kept]);
    for (const path of kept) expect(reasonOf(verdict)).toContain(` ${path}`);
    expect(reasonOf(verdict)).toContain("a copy is kept first");
  });

  test.each([".", ".git", ".git/refs", "nested", "cloned/.git", "../Documents", "../missing", "../.."])(
    "%s cannot be undone",
    async (name) => {
      expect(reasonOf(await remove(name))).toContain("No copy can undo that");
    },
  );

  test("a reason names a few files, then a count", async () => {
    expect(reasonOf(await remove("many"))).toBe(
      "`rm -r many` discards the user's uncommitted work in many/1, many/2, many/3, many/4 and 2 more. " +
        "If it goes ahead, a copy is kept first.",
    );
  });

  test("without git, every file but a tool's is the user's", async () => {
    const root = join(scratch, "plain");
    for (const name of ["a.ts", "node_modules/a.js", "dist/a.js"]) project.write(join(root, name), "a");

    const kindOf = async (name: string) =>
      (await weigh("rm", [files("discards", join(root, name))], { root, cwd: root, home })).kind;
    expect(await Promise.all(["a.ts", "node_modules", "dist"].map(kindOf))).toEqual(["ask", "allow", "save"]);
  });
});

test.each(["gone.ts", "undone.ts"])("a reset loses the staged version of %s", async (name) => {
  const verdict = await weigh("git reset --hard", [files("discards", name)]);

  expect([verdict.kind, keptBy(verdict)]).toEqual(["ask", [name]]);
});

test("replacing a file is never asked about, and keeps only what is uncommitted", async () => {
  const names = "missing src/a.ts src/b.ts draft.md .env app.log dist/a.js ../Documents/a.txt ../library/a.txt";
  const verdict = await weigh("tee", [files("replaces", ...names.split(" "))]);

  expect([verdict.kind, keptBy(verdict)]).toEqual(["save", ["../Documents/a.txt", ".env", "draft.md", "src/a.ts"]]);
});

test("what is too large to keep is asked about, with no promise of a copy", async () => {
  for (const how of ["replaces", "discards"] as const) {
    const reason = reasonOf(await weigh("tool", [files(how, "huge.bin")]));

    expect(reason).toContain("huge.bin is larger than 100 MB");
    expect(reason).not.toContain("a copy is kept");
  }
});

test("each other kind of loss has its verdict", async () => {
  const branch = { id: "a".repeat(40), kind: "branch", name: "topic" } as const;
  const hooks: Loss = { kind: "skips-hooks", how: "--no-verify" };
  const remote: Loss = { kind: "irreversible", what: "rewrites a remote branch", instead: "Push a new branch." };

  expect(await weigh("git", [{ kind: "commits", commits: [branch] }])).toEqual({
    kind: "save",
    keep: { paths: [], commits: [branch] },
  });
  const inScratch = { ...branch, repository: join(scratch, "elsewhere") };
  expect(await weigh("git", [{ kind: "commits", commits: [inScratch] }])).toEqual({ kind: "allow" });

  expect(await weigh("git", [hooks])).toMatchObject({ kind: "ask", refusal: { code: "HOOKS_SKIPPED" } });
  expect(await weigh("git", [hooks, remote])).toMatchObject({
    kind: "ask",
    refusal: { code: "DESTRUCTIVE_COMMAND", reason: expect.stringContaining("--no-verify"), next: remote.instead },
  });
  expect(await weigh("rm", [{ kind: "unknown-files", why: "$DIR is not known" }])).toMatchObject({ kind: "ask" });
  expect(await weigh("rm", [remote, { kind: "ruin", what: "wipes the home folder" }])).toMatchObject({
    kind: "deny",
    isFinal: true,
  });
});

test("only build output and temporary files are disposable", async () => {
  const names = "dist node_modules target ../../elsewhere clean missing tmp coverage . .git ../.cache/pip".split(" ");
  const answers = await Promise.all(names.map((name) => areDisposable([project.path(name)], place)));

  expect(names.filter((_, at) => answers[at])).toEqual(["dist", "node_modules", "target", "../../elsewhere"]);
});
