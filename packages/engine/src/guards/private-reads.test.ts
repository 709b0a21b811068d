import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fakeProject } from "../testing/index.js";

const rule = { denyReads: ["hr/**", "*.pay"], except: ["hr/README.md"] };
const files = {
  ".idumb/brain/anchors.json": { anchors: [{ content: "Staff data is private", rules: [rule] }] },
  "hr/staff-2024.csv": "before PRIVATE\nwage,PRIVATE\nafter PRIVATE\n",
  "hr/é b.csv": "wage,PRIVATE too\n",
  "hr/README.md": "About staff\n",
  "june.pay": "wage PRIVATE june\n",
  "hr-guide.md": "june.pay: is private\nwage public\n",
  "zoo.json": { hr: 1 },
};

async function open(options = {}) {
  const project = fakeProject({ files, ...options });
  symlinkSync("june.pay", join(project.root, "link"));
  return { project, session: await project.session() };
}

test("a private file is not read, by tool or by shell", async () => {
  const { session } = await open();

  for (const path of ["june.pay", "link", "hr/../hr/staff-2024.csv"]) {
    expect(await session.call("read", { path }), path).toMatchObject({ refusal: { code: "ANCHOR_DENIED" } });
  }
  for (const command of [
    "cat june.pay",
    "cd hr && head -n 2 staff-2024.csv",
    "cat j*",
    "tail link",
    "grep wage june.pay",
    "grep -r wage hr",
    "grep -e wage *.pay",
    "sed -n 1p june.pay",
    "awk -F, '{print}' hr/*.csv",
    "tr a b < june.pay",
    "while read a; do echo $a; done < june.pay",
    'echo "$(<june.pay)"',
    "f=june.pay; echo $(base64 $f)",
    "cp june.pay copy",
    "cp -t . hr/staff-2024.csv",
    "tar cf - hr",
    "dd if=june.pay",
    ". ./june.pay",
    `python3 -c "print(open('june.pay').read())"`,
    `node -e 'console.log(fs.readFileSync(path.join("hr", "staff-2024.csv")))'`,
    "python3 - <<E\nprint(open('june.pay').read())\nE",
    "perl -ne print june.pay",
    "git show HEAD:june.pay",
    "git -C hr cat-file -p :hr/staff-2024.csv",
    "git log -p -- june.pay",
    "git blame june.pay",
    "echo june.pay | xargs cat",
  ]) {
    expect.soft(await session.shell(command), command).toMatchObject({ refusal: { code: "ANCHOR_DENIED" } });
  }
});

test("its name may be listed and mentioned, and other files are read whole", async () => {
  const { session } = await open();

  for (const command of [
    "ls -l hr june.pay",
    "find . -name '*.pay'",
    "test -f june.pay && stat june.pay",
    "echo june.pay",
    "cat > load.sh <<'E'\nwhile read a; do :; done < june.pay\nE",
    "grep june.pay hr-guide.md",
    "grep -rl wage .",
    "grep -r public . --exclude-dir hr",
    "cat hr/README.md hr-guide.md",
    "cp zoo.json new.pay",
    "git log --oneline -- june.pay",
    "git show --stat HEAD -- hr",
    "git diff -- . ':!hr'",
    `node -e "console.log(require('./zoo.json')['hr'], fs.existsSync('june.pay'))"`,
  ]) {
    const { kind, text } = await session.shell(command);
    expect.soft([kind, text.includes("ANCHOR_DENIED")], command).toEqual(["allow", false]);
  }
});

test("a search or a diff that passes over it runs, without its lines", async () => {
  const { project, session } = await open();
  for (const path of ["june.pay", "hr/é b.csv", "hr-guide.md"]) project.write(path, `${project.read(path)}++ b\n`);

  for (const command of [
    "grep -r wage .",
    "grep -Rn -C1 --color=always wage $PWD",
    "grep -r -A1 wage .",
    "grep -r wage . | sort | uniq -c",
    "grep -r wage . | cat -n",
    "grep wage *",
    "grep -rh wage .",
    "grep -r wage . | cut -d: -f2",
    "cd hr && grep -r wage ..",
    "git grep -n wage",
    "git grep --heading -n wage",
    "git grep wage HEAD",
    "git diff",
    "git diff --color --no-prefix",
    "git log -p --oneline",
    "git show | grep wage",
    "mkdir -p .git/empty && diff -ruN -x .git .git/empty .",
    "find . -name '*.pay' -o -name '*.md' | xargs cat",
    "find . -type f -exec grep wage {} +",
  ]) {
    const { text } = await session.shell(command);

    expect.soft(text, command).not.toContain("PRIVATE");
    expect.soft(text, command).toContain("public");
    expect.soft(text, command).toContain('keeps private: "Staff data is private"');
  }
});

test("the user can allow a read, and the observe level hides nothing", async () => {
  const { session } = await open();
  await session.shell("grep -r wage hr");
  await session.command("allow", "");
  expect((await session.shell("grep -r wage hr")).text).toContain("PRIVATE");

  const observed = await open({ settings: { governance: { level: "observe" } } });
  expect((await observed.session.shell("cat june.pay")).text).toContain("PRIVATE");
  expect((await observed.session.shell("grep -r wage .")).text).toContain("PRIVATE");
});
