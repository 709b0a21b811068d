import { fileURLToPath, pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import {
  bash,
  edit,
  mcp,
  PATCH_MODEL,
  patch,
  prefixBreaks,
  read,
  task,
  until,
  useHost,
  write,
} from "../src/harness/index.js";

const host = useHost();

const KEY = ["q7Lm", "2Xv9", "Rt4k", "Zp8w"].join("");
const LATER = ["h3Nd", "6Yc1", "Bs5j", "Wf0u"].join("");
const MASK = "[SECRET_HIDDEN:API_KEY]";
const ENV = `PORT=3000\nAPI_KEY=${KEY}\n`;

async function projectWithSecret(options = {}) {
  const project = await host.project({ files: { ".gitignore": ".env\n" }, ...options });
  project.write(".env", ENV);
  return project;
}

/** Each place where the model was sent this text, with a little of what comes before it. */
function leaksOf(project, secret) {
  const bodies = [...project.requests, ...project.titles].map(({ body }) => JSON.stringify(body));
  return bodies.flatMap((body) => body.match(new RegExp(`.{0,100}${secret}`, "g")) ?? []);
}

test("no tool's result carries a secret to the model, nor to the summariser", async () => {
  const command = [process.execPath, fileURLToPath(new URL("fixtures/reading-server.mjs", import.meta.url))];
  const project = await projectWithSecret({ config: { mcp: { files: { type: "local", command } } } });
  const session = await project.session();
  await project.mcpConnected();

  const turn = await session.say("Look around", {
    permission: "once",
    replies: [
      read(".env"),
      bash("cut -d= -f2 .env; exit 1"),
      mcp("files", "show", { path: project.path(".env") }),
      task("explore", "Read the settings"),
      bash("cat .env; seq 1 5000"),
      ({ results }) => read(/\/\S*(tool-output|\.out)\S*?(?=[\s\]]|\.?$)/m.exec(results.at(-1))[0]),
      "ok",
    ],
    children: { explore: [bash("cat .env"), `It has ${KEY}.`] },
  });
  expect(turn.results[0]).toContain("PORT=3000");
  expect(turn.results.map((result) => result.includes(MASK))).toEqual([true, true, true, true, false, true]);

  await session.compact();
  await session.say("Go on");
  expect(leaksOf(project, KEY)).toEqual([]);
});

test("what passes no tool hook is masked, and stays so when the file changes and the plugin starts again", async () => {
  const project = await projectWithSecret();
  const session = await project.session();
  const url = pathToFileURL(project.path(".env")).href;

  // The user's own command comes first, where the request for a title takes it in too.
  await session.api("POST", "/shell", { command: "cat .env", ...(host.version === 1 && { agent: "build" }) });
  const attached =
    host.version === 1
      ? { parts: [{ type: "file", mime: "text/plain", filename: ".env", url }] }
      : { files: [{ uri: url, name: ".env" }] };
  const first = await session.say("See this", attached);
  expect(first.first.conversation.split(MASK).length - 1).toBe(2);
  await until(() => project.titles.length > 0);

  // The host's error offers files with a like name.
  project.write(`notes-${KEY}`, "");
  project.write("random.txt", LATER);
  const turn = await session.say("Go", { replies: [read("notes"), bash("cat random.txt"), "ok"] });
  expect(turn.results).toEqual([expect.stringContaining(`notes-${MASK}`), expect.stringContaining(LATER)]);

  if (host.version === 2) {
    const replies = (_, index) => (index === 0 ? bash("sleep 0.3; cat .env", { background: true }) : "ok");
    await session.say("In the background", { replies });
    await until(() => session.requests.at(-1).input.includes(MASK));
    await until(async () => (await project.busySessions()).length === 0);
  }

  project.write(".env", `API_KEY=${LATER}\n`);
  await project.close();
  const last = await session.say("Again", { replies: [bash("cat random.txt"), "ok"] });

  expect(last.results.at(-1)).toContain(MASK);
  expect(leaksOf(project, KEY)).toEqual([]);
  expect(prefixBreaks(session.requests)).toEqual([]);
});

test("lines are added beside a mask, which never reaches the disk, and committing the file is asked about", async () => {
  const project = await projectWithSecret();
  const session = await project.session();
  const line = `API_KEY=${MASK}`;

  const turn = await session.say("Add settings", {
    permission: "reject",
    replies: [
      write(".env", `PORT=4000\n${line}\n`),
      edit(".env", line, `${line}\nA=1`),
      edit(".env", `${line}\nNOT=there`, line),
      bash(`echo '${line}' > .env`),
      bash("echo B=2 >> .env"),
      "ok",
    ],
  });
  expect(turn.results[3]).toMatch(/^SECRET_HIDDEN/);
  expect(prefixBreaks(session.requests)).toEqual([]);

  const patching = patch("*** Update File: .env", "@@", ` ${line}`, "+C=3");
  await session.say("One more", { model: PATCH_MODEL, replies: [patching, "ok"] });
  expect(project.read(".env")).toBe(`PORT=4000\nAPI_KEY=${KEY}\nC=3\nA=1\nB=2\n`);

  const commit = bash("git add -f .env && git commit -m Settings");
  const committing = await session.say("Commit", { permission: "reject", replies: [commit, "ok"] });
  expect(JSON.stringify(committing.permissions)).toContain("the secret file .env");
  expect(project.git("ls-files")).not.toContain(".env");
  expect(leaksOf(project, KEY)).toEqual([]);
});
