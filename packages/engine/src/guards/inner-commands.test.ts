import { expect, test } from "vitest";
import { checkShell } from "../testing/check.js";
import { fakeProject } from "../testing/index.js";

/** Gives a judge that runs nothing: the reason of an objection, or "allow". */
function judgeWith(files, content = "Never push", rule: object = { denyCommands: ["git push*"] }) {
  const project = fakeProject({
    files: { ...files, ".idumb/brain/anchors.json": { version: 1, anchors: [{ content, rules: [rule] }] } },
    settings: { safety: { enabled: false } },
  });
  const judge = async (command) => {
    const data = await checkShell(project, command);
    return data.verdict === "allow" ? "allow" : `${data.verdict}: ${data.reason}`;
  };

  const sorts = async (stopped, allowed) => {
    const wrong = [];
    for (const command of stopped) if ((await judge(command)) === "allow") wrong.push(`missed ${command}`);
    for (const command of allowed) if ((await judge(command)) !== "allow") wrong.push(`stopped ${command}`);
    expect(wrong).toEqual([]);
  };
  return { project, judge, sorts };
}

test("a program that a package manager runs for want of a script", async () => {
  const rule = { denyCommands: ["prisma migrate dev", "knex seed"] };
  const files = { "package.json": { scripts: { knex: "echo" } } };
  const { sorts } = judgeWith(files, "Never migrate by hand. Use `pnpm prisma generate`.", rule);

  await sorts(
    [
      "pnpm prisma migrate dev",
      "pnpm --silent prisma migrate dev --name x",
      "yarn prisma migrate dev",
      "yarn run prisma migrate dev",
      "bun prisma migrate dev",
      "bun run prisma migrate dev",
    ],
    ["pnpm prisma generate", "pnpm knex seed", "pnpm add prisma migrate dev", "pnpm run prisma migrate dev"],
  );

  const advised = judgeWith(files, "Never run knip; use `pnpm knip`.", { denyCommands: ["knip"] });
  await advised.sorts(["knip", "yarn knip"], ["pnpm knip"]);
});

test("package scripts, with their hooks and in workspaces", async () => {
  const scripts = {
    release: "npm run build && npm run ship",
    ship: "sh scripts/ship.sh",
    build: "echo git push",
    tag: "git tag x",
    posttag: "git push --tags",
    postversion: "git push",
    g: "git",
    loop: "npm run loop",
    all: "run-s build sh*",
    add: "git push",
    both: 'concurrently "npm:build" "npm run ship"',
  };
  const { judge, sorts } = judgeWith({
    "package.json": `\uFEFF${JSON.stringify({ scripts, workspaces: ["packages/*"] }, null, 2).replaceAll("\n", "\r\n")}`,
    "scripts/ship.sh": "git push\r\n",
    "packages/a/package.json": { name: "@x/a", scripts: { out: "git push" } },
    "packages/b/package.json": { name: "@x/b", scripts: { out: "echo" } },
    "broken/package.json": "{",
  });

  expect(await judge("npm run release")).toContain(
    'through the "release" script of package.json, then the "ship" script of package.json, then scripts/ship.sh',
  );
  await sorts(
    [
      ...["pnpm release", "yarn release", "bun run release", "node --run ship", "cd scripts && npm run -s ship"],
      ...[
        "npm run tag",
        "npm version patch",
        "npm run g -- push",
        "pnpm g push",
        "npm run all",
        "npm run both",
        "pnpm run add",
      ],
      ...[
        "npm --prefix packages/a run out",
        "npm run out --prefix packages/a",
        "npm run out -w @x/a",
        "npm run out -ws",
      ],
      ...["pnpm -C packages/a out", "pnpm --filter a out", "pnpm -r run out", "pnpm run --filter ./packages/a out"],
      ...["yarn workspace @x/a out", "yarn workspaces foreach -A run out", "bun --filter '*' out"],
    ],
    [
      ...["npm run build", "npm run tag --ignore-scripts", "npm run g -- status", "npm run loop", "npm run nothing"],
      ...["npm version", "pnpm add left-pad", "npm run out -w @x/b", "pnpm --filter '!@x/a' out", "npm run out"],
      ...["npm --prefix broken run release", "npm run release --help", "echo npm run release", "npm run constructor"],
    ],
  );
});

test("a shell script is followed only where its arguments lead", async () => {
  const { sorts } = judgeWith({
    "do.sh": `#!/usr/bin/env bash
set -euo pipefail
usage() { echo "git push"; exit 0; }
ship() { git push; }
main() { case "\${1:-test}" in test|lint) echo ok ;; ship*) ship ;; *) usage ;; esac; }
[ "\${1:-}" = -h ] && usage
main "$@"`,
    "flags.sh": `PUSH=0
while [ $# -gt 0 ]; do case $1 in --push) PUSH=1 ;; --help) exit ;; esac; shift; done
if [ "$PUSH" = 1 ]; then git push; fi`,
    "opts.sh": 'while getopts "pv" o; do case $o in p) git push ;; esac; done',
    "ci.sh": 'if [ -n "$IDUMB_TEST_SHIP" ]; then git push; fi',
    "bin/outer": '#!/bin/sh\ncd "$(dirname "$0")"\n./inner',
    "bin/inner": "git push",
    "bin/uses.sh": '. "$(dirname "$0")/../lib.sh"\nship',
    "lib.sh": `ship() { git push; }\nif [[ "\${BASH_SOURCE[0]}" == "$0" ]]; then ship; fi`,
    "fallback.sh": "if command -v git >/dev/null; then echo; else git push; fi",
    "wordy.sh": `${"# Why, and how.\n".repeat(3000)}git push`,
    "tool.py": "#!/usr/bin/env python\ngit push",
    "self.sh": "sh self.sh; . ./self.sh",
  });

  await sorts(
    [
      ...["./do.sh ship", "bash do.sh ship-it", 'sh do.sh "$(cat x)"', "sh flags.sh -v --push", "sh opts.sh -vp"],
      ...["IDUMB_TEST_SHIP=1 sh ci.sh", "bin/outer", "time ./bin/outer", "sh < bin/inner", "source bin/inner"],
      ...[
        "bash bin/uses.sh",
        ". ./lib.sh && ship",
        "bash lib.sh",
        "sh wordy.sh",
        "echo 'git push' > new.sh && sh new.sh",
      ],
    ],
    [
      ...["./do.sh", "./do.sh lint", "./do.sh -h", "sh flags.sh", "sh flags.sh -v", "sh flags.sh --push --help"],
      ...[
        "sh opts.sh -v",
        "sh fallback.sh",
        "sh ci.sh",
        "source lib.sh",
        "./tool.py",
        "sh -n bin/inner",
        "cat bin/inner",
        "sh self.sh",
      ],
    ],
  );
});

test("make and just recipes, with their prerequisites", async () => {
  const { sorts } = judgeWith({
    Makefile: `GIT ?= git
.PHONY: test release
test: ; @echo git push
release: test ship # all of it
ship:
\t# a comment
\t-@$(GIT) \\
\t  push
again:
\t$(MAKE) -C sub
maybe:
ifeq ($(MODE),live)
\tgit push
else
\techo
endif
README.md:
\tgit push
a: b
b: a
include more.mk
`,
    "more.mk": "extra:\r\n\tgit push\r\n",
    "sub/Makefile": "all:\n\tgit push\n",
    justfile: `vcs := "git"
alias r := release
test:
  echo git push
release: test (run "push")
run verb="status":
  @{{vcs}} {{ verb }}
after: && release
script:
  #!/usr/bin/env bash
  git push
python:
  #!/usr/bin/env python
  git push
`,
  });

  await sorts(
    [
      ...["make release", "make -j 4 test ship", "make again", "make -C sub", "make extra", "make maybe MODE=live"],
      ...["make -f more.mk", "make -B README.md"],
      ...["just release", "just r", "just run push", "just test after", "just script", "cd sub && just release"],
    ],
    [
      ...["make", "make test", "make -n release", "make maybe", "make ship GIT=echo", "make README.md", "make a"],
      ...["just", "just run", "just --list", "just -n release", "just python", "just vcs=echo release"],
    ],
  );
});

test("git aliases, and a rule that asks", async () => {
  const { project, judge, sorts } = judgeWith({}, "Ask first", { askCommands: ["git push*"] });
  project.git("config", "alias.p", "push");
  project.git("config", "alias.up", "!git fetch && git p");
  project.git("config", "alias.st", "status");

  expect(await judge("git up")).toMatch(/^ask: .* through the git alias "up", then the git alias "p"/);
  await sorts(["git p origin", "git -c alias.x=push x"], ["git st"]);
});

const WRAPPERS = {
  "package.json": { scripts: { test: "jest", "test:unit": "jest unit", other: "jest", prepare: "npx husky" } },
  Makefile: "check: lint\nlint:\n\tjest\n",
};

test.each([
  ["Never run jest; use `pnpm test`", {}, ["pnpm test", "npm run test", "pnpm test:unit"], ["pnpm other"]],
  ["Never run jest directly", {}, ["pnpm other", "make lint"], []],
  ["Use make lint, not jest", {}, ["make lint", "make check"], ["pnpm test"]],
  ["Never run jest or `pnpm test`", {}, [], ["pnpm test"]],
  ["Use make, not jest", {}, ["make lint"], ["pnpm test"]],
  ["Make sure not to call jest", {}, [], ["make"]],
  ["No", { denyCommands: ["jest*", "npx *"] }, ["pnpm install"], ["npx tsc"]],
  ["No", { instead: "pnpm test" }, ["pnpm run test -t x"], ["make lint"]],
  ["No", { except: ["make *"] }, ["make check"], ["pnpm test"]],
  ["No", { allows: ["pnpm other"] }, ["pnpm other"], ["pnpm test"]],
  ["No", { onBranch: ["main"] }, ["git switch -c x && pnpm test"], ["pnpm test"]],
])("a rule does not refuse the wrapper that it recommends: %s %j", async (content, more, allowed, stopped) => {
  await judgeWith(WRAPPERS, content, { denyCommands: ["jest*"], ...more }).sorts(["jest", ...stopped], allowed);
});

test("scripts are followed eight deep", async () => {
  const chain = Array.from({ length: 9 }, (_, n) => [`${n}.sh`, n < 8 ? `sh ${n + 1}.sh` : "git push"]);

  await judgeWith(Object.fromEntries(chain)).sorts(["sh 1.sh"], ["sh 0.sh"]);
});
