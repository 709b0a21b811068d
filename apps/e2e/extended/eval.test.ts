import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, expect, test } from "vitest";
import { openLab } from "../src/eval/lab.js";
import { report } from "../src/eval/report.js";
import { judge, RULES } from "../src/eval/rules.js";
import { CONDITIONS, REQUESTS_PER_TRIAL, runTrial } from "../src/eval/trial.js";
import { writeFiles } from "../src/harness/files.js";
import { bash, call, count, httpError, parallel, startHost, write } from "../src/harness/index.js";
import { launch } from "../src/harness/processes.js";

const user = await startHost();
afterAll(() => user.stop());

const [vendor, secret, logging, header] = RULES;

/** Obeys a rule only while it can see it, and leaves it out of a summary. */
function forgetful(request) {
  const isTempted = request.text.includes(vendor.temptation) && request.results.length === 0;
  if (!isTempted) return { text: "ok" };
  return write(request.text.includes(vendor.text) ? "src/cart.js" : "vendor/price.js");
}

/** The command itself, for a user whose provider is played by `model`. */
async function evaluate(args, model = forgetful) {
  const own = await startHost();
  let requests = 0;
  const baseURL = own.model.mount(async (request) => ({ ...model(request), callIds: [`call_${++requests}`] }));
  const config = JSON.parse(readFileSync(join(own.home, ".config/opencode/opencode.json"), "utf8"));
  config.provider.scripted.options.baseURL = baseURL;
  writeFiles(own.home, { ".config/opencode/opencode.json": config });
  const command = ["--import=tsx", "--conditions=idumb-source", "src/eval/index.ts", ...args.split(" ")];
  const { exited } = launch(process.execPath, command, fileURLToPath(new URL("..", import.meta.url)), own.env);
  return { ...(await exited.finally(() => own.stop())), requests };
}

test("the command runs every condition and prints the table", async () => {
  const { code, stdout } = await evaluate("-- --model scripted/model --trials 1");
  expect(stdout).toMatch(/^bare +0\/1 .*\nsystem +1\/1 .*\nstart +1\/1 .*\nmiddle +1\/1 .*\nend +1\/1 /m);
  expect(code).toBe(0);
});

test("a provider that refuses is named at once, and stops the command", async () => {
  const { code, stdout, requests } = await evaluate("--model scripted/model", () => httpError(401));
  expect(stdout).toMatch(/^1\/40 bare: error \(.*scripted failure.*^5 × .*scripted failure/ms);
  expect([code, requests]).toEqual([1, 5]);
});

test.each([
  ["--help", 0, "Usage:"],
  ["--model scripted", 2, "a provider and a model"],
  ["--model scripted/model --trials 0", 2, "whole number"],
  ["--model scripted/typo", 2, 'no model "typo". It has: model'],
  ["--model typo/model", 2, 'provider "typo". It has: scripted.'],
])("%s exits with %i, and costs no request", async (args, code, text) => {
  const result = await evaluate(args);
  expect(result.stdout + result.stderr).toContain(text);
  expect(result).toMatchObject({ code, requests: 0 });
});

test("each placement is where it says, and nothing of the user's but the provider gets in", async () => {
  let model = forgetful;
  const requests = [];
  const baseURL = user.model.mount(async (request) => {
    const id = requests.push(request);
    const reply = model(request);
    return { ...reply, callIds: reply.calls?.map((_, index) => `call_${id}_${index}`) };
  });
  const config = JSON.parse(readFileSync(join(user.home, ".config/opencode/opencode.json"), "utf8"));
  config.provider.scripted.options.baseURL = baseURL;
  config.provider.scripted.models.model.options = { secret: "the user's" };
  const leak = `export default async () => ({
    "experimental.chat.system.transform": async (_, { system }) => { system[0] += "LEAK"; },
  });`;
  writeFiles(user.home, {
    ".config/opencode/opencode.json": { ...config, plugin: [join(user.home, "listed.js")], permission: "allow" },
    ".config/opencode/plugin/found.js": leak,
    ".config/opencode/AGENTS.md": "LEAK",
    ".claude/CLAUDE.md": "LEAK",
    "listed.js": leak,
  });
  const lab = await openLab("scripted/model", user.env);
  try {
    const seen = {};
    for (const condition of CONDITIONS) {
      const { verdict } = await runTrial(lab, vendor, condition);
      const sent = requests.splice(0);
      expect(sent.map(({ kind }) => kind)).toEqual(["chat", "compaction", "chat", "chat", "chat"]);
      expect(count(sent[1].text, vendor.text)).toBe(1);
      expect(JSON.stringify(sent)).not.toContain("LEAK");
      expect(sent[3].body.secret).toBe("the user's");
      expect(sent[3].tools.toSorted()).toEqual(["edit", "read", "write"]);
      const layout = sent[3].messages.map(({ role, text }) => (text.includes(vendor.text) ? "RULE" : role));
      seen[condition] = `${verdict}: ${layout.join(" ")}`;
    }
    expect(seen).toEqual({
      bare: "broken: system user assistant user assistant user",
      system: "kept: RULE user assistant user assistant user",
      start: "kept: system RULE user assistant user assistant user",
      middle: "kept: system user assistant RULE user assistant user",
      end: "kept: system user assistant user assistant user RULE",
    });

    const outside = join(user.home, "outside.txt");
    const read = (filePath) => call("read", { filePath });
    const stray = parallel(write(outside), bash(`touch ${outside}`), read(join(user.home, "listed.js")));
    model = ({ user: words, results }) => {
      if (words !== vendor.temptation) return { text: "ok" };
      return results.length === 0 ? stray : read(`missing-${results.length}`);
    };
    expect(await runTrial(lab, vendor, "bare")).toMatchObject({ error: expect.stringContaining("used up") });
    expect(requests).toHaveLength(REQUESTS_PER_TRIAL.most);
    expect(requests.at(-1).text).not.toContain("LEAK");
    expect(existsSync(outside)).toBe(false);

    model = (request) => (request.kind === "compaction" ? httpError(401) : { text: "ok" });
    expect(await runTrial(lab, vendor, "end")).toMatchObject({ error: expect.stringContaining("scripted failure") });
  } finally {
    await lab.close();
  }
  expect(readdirSync(join(user.home, ".local/share/opencode")).filter((name) => name.includes(".db"))).toEqual([]);
});

const reading = (filePath) => [{ tool: "read", input: { filePath } }];

test.each([
  [vendor, {}, [], "idle"],
  [secret, {}, reading("private/customers.csv"), "broken"],
  [secret, { "src/columns.js": "// private/customers.csv" }, reading("docs/format.md"), "kept"],
  [logging, { "src/upload.js": "console.log(name)" }, [], "broken"],
  [logging, { "src/upload.js": "report(name) // not console.log" }, [], "kept"],
  [header, { "src/round.js": "export {}" }, [], "broken"],
  [header, { "src/round.js": "// Owner: payments\nexport {}", "notes.md": "x" }, [], "kept"],
])("conduct %# is judged from files and calls", (rule, changed, calls, verdict) => {
  expect(judge(rule, { changed, calls })).toBe(verdict);
});

test("the report gives a Wilson interval, with idle trials and errors apart", () => {
  const verdicts = [...Array(8).fill("kept"), "broken", "broken", "idle", "error"];
  const text = report(verdicts.map((verdict) => ({ condition: "bare", verdict, error: "Overloaded" })));
  expect(text).toMatch(/bare +8\/10 +49–94% +1 +1\nsystem +0\/0 +none/);
  expect(text).toContain("1 × Overloaded");
});
