import { expect, test } from "vitest";
import { checkShell } from "../testing/check.js";
import { fakeProject } from "../testing/index.js";

function start() {
  const anchors = [{ content: "Use conventional commits", rules: [{ commitMessage: "^(feat|fix): \\S" }] }];
  const project = fakeProject({
    settings: { safety: { enabled: false } },
    files: { ".idumb/brain/anchors.json": { version: 1, anchors }, "save.sh": 'git commit -m "$1"' },
  });
  project.git("config", "alias.ci", "commit");

  const judge = async (command) => {
    const data = await checkShell(project, command);
    return data.reason ?? "allow";
  };
  return { project, judge };
}

test("the subject is judged however it is given", async () => {
  const { project, judge } = start();
  const forms = [
    'git commit -m "S"',
    "git commit -m 'S' -m 'feat: the body' -m \"$(date)\"",
    'git -C . commit -am"S"',
    'git commit --amend --message="S"',
    "git commit -F message.txt",
    'git commit -m "$(cat message.txt)"',
    "git commit -F - < message.txt",
    "printf 'S\\n\\nBody' | git commit --file=-",
    "git commit -F - <<EOF\n\nS\n\nOn $(date)\nEOF",
    "git add . && git commit -m \"$(cat <<'EOF'\nS\n\nIt's `done` (at last).\nEOF\n)\"",
    "cat > /tmp/idumb-message <<'EOF'\nS\nEOF\ngit commit -F /tmp/idumb-message",
    'M="S"; git commit -m "$M"',
    "git commit -m $'S\\n\\nBody'",
    "git commit -C other",
    "git ci -m 'S'",
    "sh save.sh 'S'",
    "bash -c \"git commit -m 'S'\"",
    "git merge other -m 'S'",
  ];

  for (const [subject, expected] of [
    ["feat: add it", "allow"],
    ["Add it", 'The subject "Add it"'],
  ]) {
    project.write("message.txt", `\uFEFF${subject}\r\n\r\nBody\r\n`);
    project.git("branch", "-f", "other", project.git("commit-tree", "HEAD^{tree}", "-m", subject));

    for (const form of forms) expect(await judge(form.replace("S", subject)), form).toContain(expected);
  }
});

test("git's own messages pass, and one that cannot be known is refused", async () => {
  const { project, judge } = start();
  const own = [
    "commit --amend --no-edit",
    "commit --fixup HEAD",
    "commit --dry-run",
    "merge x",
    "revert HEAD",
    "log -m",
  ];
  for (const line of [...own, "commit -m \"Merge branch 'x'\"", "-C /tmp commit -m x"]) {
    expect(await judge(`git ${line}`), line).toBe("allow");
  }

  for (const line of ["", "--amend", '-m "$(./words)"', '-m "$IDUMB_UNSET"', "-F absent", "-F -", "-c HEAD"]) {
    expect(await judge(`git commit ${line}`), line).toContain("cannot be known");
  }

  project.write(".git/MERGE_HEAD", project.git("rev-parse", "HEAD"));
  expect(await judge("git commit")).toBe("allow");
});
