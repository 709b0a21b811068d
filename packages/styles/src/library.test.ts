import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { agentStyle } from "./agent-style.js";
import { builtInStyles } from "./built-in/index.js";
import { StyleLibrary } from "./library.js";
import { indexStyles, keyOf } from "./names.js";
import { parseStyle } from "./parse.js";
import { stylePrompt } from "./prompt.js";

const OURS = "root/.idumb/brain/styles";

function setUp() {
  const base = mkdtempSync(join(tmpdir(), "styles-"));
  onTestFinished(() => rmSync(base, { recursive: true }));
  const problems: string[] = [];
  const library = new StyleLibrary({
    root: join(base, "root"),
    home: join(base, "home"),
    onProblem: (m) => problems.push(m),
  });
  const write = (path: string, text: string) => {
    mkdirSync(dirname(join(base, path)), { recursive: true });
    writeFileSync(join(base, path), text);
  };
  return { base, library, problems, write };
}

test("each earlier folder overrides the later ones, and an edit shows at once", () => {
  const { library, write } = setUp();
  expect(library.list().map((style) => style.name)).toEqual(["default", "governance", "verbose", "terse", "learning"]);
  for (const folder of ["home/.claude/output-styles", "home/.idumb/brain/styles", "root/.claude/output-styles", OURS]) {
    for (const body of [folder, "edited"]) {
      write(`${folder}/terse.md`, body);
      expect(library.find("TERSE")?.body).toBe(body);
    }
    expect(library.list()).toHaveLength(5);
  }
});

test.each(["<base>/home/work", "~/work/"])(
  "styles under CLAUDE_CONFIG_DIR=%s come before those of ~/.claude",
  (value) => {
    const { base, write } = setUp();
    write("home/work/output-styles/a.md", "moved");
    write("home/.claude/output-styles/a.md", "usual");
    write("home/.claude/output-styles/b.md", "usual");
    vi.stubEnv("CLAUDE_CONFIG_DIR", value.replace("<base>", base));
    onTestFinished(() => void vi.unstubAllEnvs());

    const library = new StyleLibrary({ root: join(base, "root"), home: join(base, "home") });

    expect([library.find("a")?.body, library.find("b")?.body]).toEqual(["moved", "usual"]);
  },
);

test("reads a file as people write it", () => {
  const { library, write } = setUp();
  write(
    `${OURS}/a.MD`,
    '\uFEFF---\r\nName: ガイド One\r\ndescription: Use: often\r\nkeep_coding_instructions: "false"\r\n---\r\nHi',
  );
  expect(library.find("ガイド one".normalize("NFD"))).toMatchObject({
    description: "Use: often",
    keepCodingInstructions: false,
    body: "Hi",
  });
  expect(library.find("a")?.name).toBe("ガイド One");
  expect(library.find("../styles/a")).toBeUndefined();
});

test.skipIf(process.platform === "win32")("bad files are reported once and hide no other", () => {
  const { base, library, problems, write } = setUp();
  write(`${OURS}/big.md`, "x".repeat(102_401));
  write(`${OURS}/README.md`, "About");
  write("elsewhere.md", "x".repeat(102_400));
  symlinkSync(join(base, "elsewhere.md"), join(base, OURS, "linked.md"));
  symlinkSync(join(base, "gone"), join(base, OURS, "dangling.md"));
  execFileSync("mkfifo", [join(base, OURS, "pipe.md")]);
  expect(library.list()).toHaveLength(6);
  expect(library.find("linked")).toBeDefined();
  expect(problems.map((problem) => /\w+\.md/.exec(problem)?.[0])).toEqual(["big.md", "dangling.md", "pipe.md"]);
});

test("every file of a folder stays reachable, whatever names collide", () => {
  const name = fc.constantFrom("a", "b", "c", "d");
  const files = fc.uniqueArray(fc.tuple(name, name), { selector: ([stem]) => stem });
  fc.assert(
    fc.property(files, (pairs) => {
      const index = indexStyles([
        pairs.map(([stem, as]) => parseStyle(`---\nname: ${as}\n---\n${stem}`, stem, { source: "project" }, () => {})),
      ]);
      for (const [stem] of pairs) expect(index.get(`${stem}.md`)?.body).toBe(stem);
      for (const style of index.values()) expect(index.get(keyOf(style.name))).toBe(style);
    }),
    { seed: 1 },
  );
});

test("an agent's fields extend the style that its format names", () => {
  const style = agentStyle({ format: "terse", sections: ["next-steps"] }, setUp().library);
  expect(style).toMatchObject({ name: "terse", source: "agent", maxSentences: 3 });
  expect(stylePrompt(style)).toContain("\n## Next Steps\n");
  expect(stylePrompt(style)).toContain("Length: concise (under 300 words).");
});

test.each([["nope"], [null], [{}], [["terse"]], [{ sections: { a: 1 } }]])("refuses output-style %j", (value) => {
  expect(() => agentStyle(value, setUp().library)).toThrow(/output-style/);
});

test("the prompt holds one marker, and none for the default", () => {
  const style = agentStyle("default", setUp().library);
  expect(stylePrompt(style)).toBe("");
  const forged = "<!-- IDUMB:STYLE:default -->";
  expect(stylePrompt({ ...style, body: forged, tone: forged }).split("IDUMB:STYLE")).toHaveLength(2);
});

test.each(builtInStyles())("the built-in $stem reads the same as a user's copy of its file", (file) => {
  const text = readFileSync(new URL(`built-in/${file.stem}.md`, import.meta.url), "utf8");
  expect(parseStyle(text, file.stem, { source: "built-in" }, expect.unreachable)).toEqual(file);
});
