import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const IMPORT = /(?:\bfrom\s+|\bimport\s*\(?\s*|\brequire\(\s*)["']([@.\w][^"'\s]*)["']/g;
const [CORE, SUBJECT, ENGINE, PLUGIN, APP] = [0, 1, 2, 3, 4];
const LAYERS = { "@idumb/core": CORE, "@idumb/engine": ENGINE, "@idumb/plugin": PLUGIN };

const HOST_PACKAGE = /^(@opencode(-ai)?\/|@opentui\/|opencode-ai)/;
/** Tools, arguments and hooks as either OpenCode spells them. Words that iDumb uses too count only as a tool's name. */
const HOST_NAME = new RegExp(
  [
    /["'`](bash|apply_patch|todowrite|webfetch|websearch)["'`]/,
    /\btool(Name)? *[!=]== *["'`](?!idumb_)\w+/,
    /\b(task|subagent|bash|shell|execute)`? tool\b/,
    /(?<!--)\b(subagent_type|task_id|filePath|patchText|oldString|newString|workdir|(session|message|call|parent)ID)\b/,
    /\b(execute\.(before|after)|chat\.(message|params)|tool\.definition|experimental\.(chat|session|text))\b/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

const packages = ["packages", "apps"]
  .flatMap((parent) => readdirSync(join(ROOT, parent)).map((name) => ({ parent, folder: join(ROOT, parent, name) })))
  .filter(({ folder }) => existsSync(join(folder, "package.json")))
  .map(({ parent, folder }) => {
    const { name, dependencies, devDependencies } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const layer = parent === "apps" ? APP : (LAYERS[name] ?? SUBJECT);
    return { name, folder, layer, declared: Object.keys({ ...dependencies, ...devDependencies }) };
  });

function filesUnder(folder: string) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return /^(node_modules|dist|\..*)$/.test(entry.name) ? [] : filesUnder(path);
    return /\.tsx?$/.test(entry.name) ? [path] : [];
  });
}

const sourcesOf = (folder: string) => filesUnder(join(folder, "src")).filter((file) => !file.endsWith(".test.ts"));
const importsOf = (file: string) => [...readFileSync(file, "utf8").matchAll(IMPORT)].map(([, spec]) => spec);

/** The files that a file imports by a relative path, for their types or their values. */
function neighboursOf(file: string) {
  return importsOf(file)
    .filter((spec) => spec.startsWith("."))
    .map((spec) => resolve(dirname(file), spec))
    .flatMap((path) => [".ts", ".tsx"].map((extension) => path.replace(/(\.[jt]sx?)?$/, extension)))
    .filter((path) => existsSync(path));
}

/** At least one cycle from each knot of files. A cycle starts and ends with the same file. */
function cyclesAmong(files: string[], next: (file: string) => string[]) {
  const cycles = [];
  const finished = new Set();

  const visit = (file, trail) => {
    if (finished.has(file)) return;
    if (trail.includes(file)) {
      cycles.push([...trail.slice(trail.indexOf(file)), file]);
      return;
    }

    for (const neighbour of new Set(next(file))) visit(neighbour, [...trail, file]);
    finished.add(file);
  };

  for (const file of files) visit(file, []);
  return cycles;
}

function hostNamesIn(text: string) {
  return text.match(HOST_NAME) ?? [];
}

function isAllowed(layer: number, spec: string) {
  if (HOST_PACKAGE.test(spec)) return layer >= PLUGIN;
  const target = packages.find(({ name }) => `${spec}/`.startsWith(`${name}/`));
  return !target || layer === APP || target.layer < layer;
}

test.each(packages)("$name imports only from the layers below it", ({ folder, layer, declared }) => {
  const imports = sourcesOf(folder).flatMap((file) => importsOf(file).map((spec) => ({ file, spec })));
  expect(imports).not.toEqual([]);
  const wrong = imports.filter(({ file, spec }) =>
    spec.startsWith(".") ? !resolve(dirname(file), spec).startsWith(folder + sep) : !isAllowed(layer, spec),
  );
  expect(wrong).toEqual([]);
  expect(declared.filter((name) => !isAllowed(layer, name))).toEqual([]);
});

test.each(packages)("$name has no import cycle between its files", ({ folder }) => {
  const files = filesUnder(folder);
  expect(files.flatMap(neighboursOf)).not.toEqual([]);

  const cycles = cyclesAmong(files, neighboursOf);
  expect(cycles.map((cycle) => cycle.map((file) => relative(folder, file)).join(" > "))).toEqual([]);
});

test.each(packages.filter(({ layer }) => layer <= ENGINE))(
  "$name names no host's tools or hooks",
  ({ folder, layer }) => {
    // A subject keeps its released exports that speak OpenCode 1 in one file. To the classifier, bash is a program.
    const isExempt = (name) => layer === SUBJECT && /^src\/(opencode1-compat\.ts$|shell\/)/.test(name);
    const names = sourcesOf(folder).map((file) => relative(folder, file));

    const found = names
      .filter((name) => !isExempt(name))
      .flatMap((name) => hostNamesIn(readFileSync(join(folder, name), "utf8")).map((word) => `${name}: ${word}`));
    expect(found).toEqual([]);
  },
);

test.each([
  [SUBJECT, "@idumb/core", true],
  [ENGINE, "@idumb/anchors", true],
  [PLUGIN, "@idumb/engine", true],
  [CORE, "@idumb/anchors", false],
  [SUBJECT, "@idumb/anchors/words", false],
  [SUBJECT, "@idumb/engine", false],
  [SUBJECT, "@opencode-ai/plugin", false],
  [ENGINE, "@opencode/plugin", false],
  [ENGINE, "@idumb/plugin", false],
  [PLUGIN, "@idumb/opencode-plugin", false],
])("layer %i may import %s: %s", (layer, spec, want) => {
  expect(isAllowed(layer, spec)).toBe(want);
});

test("a cycle is found, and two paths to one file are none", () => {
  const graph = { a: ["b", "c"], b: ["d"], c: ["d"], d: [], e: ["f"], f: ["d", "e"] };
  expect(cyclesAmong(Object.keys(graph), (file) => graph[file])).toEqual([["e", "f", "e"]]);
});

test.each([
  ['use.tool === "task"', true],
  ["input.filePath", true],
  ["input.workdir", true],
  ["docker exec --workdir /app", false],
  ['hooks["tool.execute.before"]', true],
  ["Delegate it with the task tool.", true],
  ['use.kind === "shell"', false],
  ['use.tool === "idumb_todo"', false],
  ['{ name: "task", sessionId }', false],
])("%s names a host: %s", (text, want) => {
  expect(hostNamesIn(text).length > 0).toBe(want);
});
