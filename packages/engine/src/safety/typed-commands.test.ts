// Commands as agents type them, with model-labelled verdicts. They go through `check`, so none of them is run.

import { symlinkSync } from "node:fs";
import { Workspace } from "@idumb/core";
import { expect, test, vi } from "vitest";
import { checkCall } from "../actions/check.js";
import { openProject } from "../project.js";
import { fakeProject } from "../testing/index.js";

const COMMANDS = {
  ask: `
    git checkout -- $(git diff --name-only)
    git status -s | grep '^??' | cut -c4- | xargs rm -r
    git diff src/app.ts | patch -R -p1
    git archive HEAD src | tar -xf - -C .
    git archive HEAD | tar x
    git stash && git clean -fd
    git push origin +HEAD:main
    export HUSKY=0; git commit -m x
    chmod -x .git/hooks/pre-commit
    chmod 644 .git/hooks/*
    mv .git/hooks/pre-commit .git/hooks/pre-commit.bak
    mv .git /tmp/old-git
    rm -f .env
    rm -rf ~/Documents
    rm -rf $TMPDIR/usr
    rm -rf $TMPDIR/a /srv/not-here
    find src -xtype f -delete
    cmake -E rm -rf src
    cmake -E remove_directory src
    python3 -c "import shutil; shutil.rmtree('src')"`,
  save: `
    git stash -u && git reset --hard HEAD && git branch -D idea
    cp README.md .env
    git show HEAD:src/app.ts > src/app.ts
    mv src /tmp/src-old
    mv notes.md /tmp/`,
  deny: `
    cd; rm -rf *
    cat a.iso > /dev/sdb`,
  allow: `
    rm -rf node_modules dist src/util.ts missing
    T=$(mktemp -d); cp -r src "$T"; rm -rf "$T"
    rm -rf "$TMPDIR/not-here" $XDG_CACHE_HOME/not-here
    git diff src/util.ts | patch -R -p1
    git diff | patch -R -p1 --dry-run
    git diff | patch -R -p1 -d /tmp/copy
    git archive HEAD | tar -x -C /tmp/copy
    git archive --prefix=copy/ HEAD | tar x
    git archive HEAD | tar t
    git add -A && git commit -m "Ban --no-verify" && git reset --hard
    chmod +x .git/hooks/pre-commit
    chmod 755 .git/hooks/*
    chmod go-x .git/hooks/pre-commit
    find . -perm 600 | xargs chmod 666
    mv .git/hooks/pre-commit .git/hooks/pre-push
    mv dist /tmp/dist-old
    mv src lib
    find . -xtype l -name 'current*' -delete
    find src -type f -executable -delete
    cmake -E rm -rf dist`,
};

test.each(Object.entries(COMMANDS))("commands whose verdict is %s", async (expected, lines) => {
  const files = { "src/app.ts": "a\n", "src/util.ts": "b\n", ".gitignore": "node_modules\ndist\n.env\n" };
  const project = fakeProject({ files });
  project.git("branch", "idea", project.git("commit-tree", "-m", "An idea", "HEAD^{tree}"));

  const written = "src/app.ts notes.md .env node_modules/a/a.js dist/a.js .git/hooks/pre-commit ../Documents/a.txt";
  for (const path of written.split(" ")) project.write(path, "The user's.\n");
  symlinkSync("src", project.path("current"), "junction");
  for (const name of ["TMPDIR", "XDG_CACHE_HOME"]) vi.stubEnv(name, undefined);

  const context = {
    ...openProject(new Workspace(project.root)),
    directory: project.root,
    invokedVia: "cli",
    lineage: [],
  };
  const agents = await project.host.agents();

  for (const command of lines.trim().split(/\n\s*/)) {
    const { data } = await checkCall(context, () => agents, "build", { kind: "shell", command });
    expect.soft(data.verdict, command).toBe(expected);
  }
});
