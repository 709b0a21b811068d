import { expect, test } from "vitest";
import { fakeProject, prefixBreaks, returns, shell } from "../testing/index.js";

const KEY = ["q7Lm", "2Xv9", "Rt4k", "Zp8w"].join("");
const OTHER = ["h3Nd", "6Yc1", "Bs5j", "Wf0u"].join("");
const MASK = "[SECRET_HIDDEN:API_KEY]";
const ENV = `PORT=3000\nAPI_KEY=${KEY}\n`;

async function start(settings?: object) {
  const files = { ".gitignore": ".env\n", "app.js": "start();\n" };
  const project = fakeProject({ files, ...(settings && { settings }) });
  project.write(".env", ENV);

  return { project, session: await project.session() };
}

test("a result keeps its names and plain values, and says what was done", async () => {
  const { session } = await start();

  const { text } = await session.shell("cat .env");
  expect(text).toMatch(/^PORT=3000\nAPI_KEY=\[SECRET_HIDDEN:API_KEY\]\n\s+SECRET_HIDDEN: /);
  expect((await session.shell("cat app.js")).text).toBe("start();\n");
});

test("the setting turns masking off", async () => {
  const { session } = await start({ secrets: { enabled: false } });

  expect((await session.shell("cat .env")).text).toBe(ENV);
});

test.each([
  ["outside the project", "cut -d= -f2 ../other/.env"],
  ["outside, after cd", "cd ../other && cut -d= -f2 < .env"],
  ["outside, under the home folder", 'cut -d= -f2 "$HOME/other/.env"'],
  ["outside, by a glob", "cat ../other/.e*"],
  ["outside, that a search finds", "grep -r KEY ../other"],
  ["that the call removes", "cat ../other/.env; mv ../other/.env ../other/old"],
  ["that a script makes", "sh ../make.sh"],
])("a secret file %s is known", async (_, command) => {
  const { project, session } = await start({ safety: { enabled: false } });
  project.write("../other/.env", `OTHER_KEY=${OTHER}\n`);
  project.write("../make.sh", "mkdir -p a/b; cp ../other/.env a/b/.env; cut -d= -f2 a/b/.env");
  await session.shell("ls");

  expect((await session.shell(command)).text).toContain("[SECRET_HIDDEN:OTHER_KEY]");
});

test("what was sent stays as it was when the file changes, also after a restart, and recall is masked", async () => {
  const { project, session } = await start();
  await session.hear(`The user ran a command: ${KEY} ${OTHER}`, "text");
  const part = session.messages[0]?.parts[0]?.id ?? "";
  await session.say("Go");

  project.write(".env", `API_KEY=${OTHER}\n`);
  await session.say("Go", { replies: [shell("cat .env"), "ok"] });
  await project.restart();
  await session.say("Go");

  expect(session.requests.at(-1)?.conversation).toContain(`command: ${MASK} ${OTHER}`);
  expect(session.requests.at(-1)?.results[0]).toContain(`API_KEY=${MASK}`);
  expect(prefixBreaks(session.requests)).toEqual([]);
  expect(await project.engine.recall(session.id, part)).not.toContain(KEY);
  expect(project.read(`.idumb/sessions/${session.id}/masks.json`)).not.toContain(KEY);
});

test.each(["standard", "observe"])("at the %s level a mask is never written for a value", async (level) => {
  const { project, session } = await start(level === "observe" ? { governance: { level } } : undefined);
  const line = `API_KEY=${MASK}`;

  const refused = [
    await session.shell(`echo '${line}' > .env`),
    await session.shell(`cat > .env <<'END'\n${line}\nEND`),
    await session.call("write", { path: ".env.local", content: line }),
    await session.call("write", { path: ".env", content: "A=[SECRET_HIDDEN:UNKNOWN]" }),
    await session.call("files_put", { path: ".env", text: line }),
  ];
  expect(refused.map(({ text }) => text.split(":")[0])).toEqual(refused.map(() => "SECRET_HIDDEN"));

  await session.call("write", { path: ".env", content: `${line}\n` });
  await session.call("edit", { path: ".env", from: line, to: `${line}\nA=1` });
  await session.shell("echo B=2 >> .env");
  await session.call("write", { path: "notes.md", content: line });

  expect([project.read(".env"), project.read("notes.md")]).toEqual([`API_KEY=${KEY}\nA=1\nB=2\n`, line]);
  expect((await session.shell(`grep -F '${MASK}' notes.md`)).kind).toBe("allow");
});

test("a commit of a secret file or a known value is asked about, and no other", async () => {
  const { project } = await start();
  const asked = async (commands: string[]): Promise<string[]> => {
    const outcomes = await Promise.all(commands.map((command) => project.cli("check", `'${command}'`)));
    return commands.filter((_, at) => outcomes[at]?.text.includes("SECRET_HIDDEN"));
  };

  project.write("clean.js", "const port = 3000;\n");
  project.write(".env.example", "API_KEY=\n");
  project.write(".npmrc", "save-exact=true\n");
  expect(await asked(["git add -A && git commit -m .env"])).toEqual([]);

  const copied = [
    "cp .env .env.example && git add -A && git commit -m Work",
    "cat .env >> app.js && git commit -am Work",
    "mv .env settings.txt; git add settings.txt; git commit -m Work",
  ];
  const notCopied = [
    "cp .env.example .env && git add -A && git commit -m Work",
    "cp .env .env.example && sed -i s/=.*/=/ .env.example && git add -A && git commit -m Work",
    "cp .env .env.bak && echo .env.bak >> .gitignore && git add -A && git commit -m Work",
    "cp .env .env.bak && git commit -am Work",
    "cp .env .env.bak && git add clean.js && git commit -m Work",
    "git add -A && git commit -m Work && cp .env .env.bak",
    "cp clean.js other.js && git add -A && git commit -m Work",
  ];
  expect(await asked([...copied, ...notCopied])).toEqual(copied);

  project.write("app.js", `start("${KEY}");\n`);
  project.write("api/.env.local", "A=1\n");
  const stopped = [
    "git commit -am Work",
    "git commit -m Work app.js",
    "git add -f .env && git commit -m Work",
    "git add api; git commit -m Work",
    "cd api && git add . && git commit -m Work",
    "git -C api add -u && git commit -m Work",
    `git commit --allow-empty -m ${KEY}`,
  ];
  const passed = [
    "git add clean.js && git commit -m app.js",
    "git commit -ma",
    "git add -A",
    "git commit -a --dry-run",
    "git add . && git reset app.js api && git commit -m Work",
  ];
  expect(await asked([...stopped, ...passed])).toEqual(stopped);

  project.git("add", "app.js");
  expect(await asked(["git commit -m Work", "git commit -m Work README.md"])).toEqual(["git commit -m Work"]);
});

test.each([
  ["echo dist > .gitignore && git add . && git commit -m x", true],
  ["cat > .gitignore <<E\ndist\nE\ngit add -A && git commit -m x", true],
  ["cat > .gitignore <<E\ndist\n.env*\napp\nE\ngit add -A && git commit -m x", false],
  ["echo dist >> .gitignore && git add -A && git commit -m x", false],
  ["echo dist > .gitignore && git commit -am x", false],
  ["git add open && git commit -m x", true],
  ["echo .env.local >> .gitignore && git add open && git commit -m x", false],
  ["echo .env.local >> .gitignore && git add -f open && git commit -m x", true],
  ["cd app/bare && git init && git add -A && git commit -m x", true],
  ["cd app/bare && git init && echo .env > .gitignore && git add -A && git commit -m x", false],
  ["cd app/tidy && git init && git add -A && git commit -m x", false],
])("what %j will ignore decides the question: %s", async (command, isAsked) => {
  const { project, session } = await start();
  project.write(".gitignore", ".env\napp\n");
  project.write("app/tidy/.gitignore", "dist\r\n/.env\r\n");
  for (const path of ["app/bare/.env", "app/tidy/.env"]) project.write(path, "A=1\n");
  if (command.includes("open")) project.write("open/.env.local", "A=1\n");

  expect((await session.shell(command)).refusal?.code).toBe(isAsked ? "SECRET_HIDDEN" : undefined);
});

test("a workflow step commits no secret", async () => {
  const { project, session } = await start();
  project.write("TODO.md", "### 1. Retry\n- **Status**: [NOT STARTED]\n");
  await session.command("implement", "1", { children: { "idumb-builder": [shell("cp .env copy.txt"), returns()] } });

  expect(session.notices.at(-1)).toContain("copy.txt holds a secret, so nothing was committed.");
  expect(project.git("ls-files")).not.toContain("copy.txt");
});

test("the journal, the log and the export mask known values", async () => {
  const { project, session } = await start();
  await session.say("Go");
  await project.cli("anchor", `add Use ${KEY} here`);

  await project.engine.workspace.note(session.id, { type: "refusal", message: `Ran ${KEY} here` });
  project.engine.faults.warn(`Saw ${KEY} here`);
  await project.engine.faults.settle();
  const { data } = await project.cli("export", session.id);

  expect(project.read(`.idumb/sessions/${session.id}/journal.jsonl`)).toContain("Ran [masked] here");
  expect(project.read(".idumb/logs/idumb.log")).toContain("Saw [masked] here");
  expect(JSON.stringify(data)).toContain("Use [masked] here");
});
