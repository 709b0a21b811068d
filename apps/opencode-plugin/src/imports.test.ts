import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const IMPORT = /(?:\bfrom\s+|\bimport\s*\(?\s*|\brequire\(\s*)["']([@.\w][^"'\s]*)["']/g;
const [CORE, FEATURE, PLUGIN, APP] = [0, 1, 2, 3];

const packages = ["packages", "apps"]
  .flatMap((parent) => readdirSync(join(ROOT, parent)).map((name) => ({ parent, folder: join(ROOT, parent, name) })))
  .filter(({ folder }) => existsSync(join(folder, "package.json")))
  .map(({ parent, folder }) => {
    const { name, dependencies, devDependencies } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const layer = parent === "apps" ? APP : ({ "@idumb/core": CORE, "@idumb/plugin": PLUGIN }[name] ?? FEATURE);
    return { name, folder, layer, declared: Object.keys({ ...dependencies, ...devDependencies }) };
  });

function importsUnder(folder: string) {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => /\.tsx?$/.test(name) && !name.endsWith(".test.ts"))
    .map((name) => join(folder, name))
    .flatMap((file) => [...readFileSync(file, "utf8").matchAll(IMPORT)].map(([, spec]) => ({ file, spec })));
}

function isAllowed(layer: number, spec: string) {
  if (/^(@opencode-ai\/|opencode-ai)/.test(spec)) return layer >= PLUGIN;
  const target = packages.find(({ name }) => `${spec}/`.startsWith(`${name}/`));
  return !target || layer === APP || target.layer < layer;
}

test.each(packages)("$name imports only from the layers below it", ({ folder, layer, declared }) => {
  const imports = importsUnder(join(folder, "src"));
  expect(imports).not.toEqual([]);
  const wrong = imports.filter(({ file, spec }) =>
    spec.startsWith(".") ? !resolve(dirname(file), spec).startsWith(folder + sep) : !isAllowed(layer, spec),
  );
  expect(wrong).toEqual([]);
  expect(declared.filter((name) => !isAllowed(layer, name))).toEqual([]);
});

test.each(["actions", "commands"])("the plugin's %s, which the CLI runs too, need no running host", (folder) => {
  const imports = importsUnder(join(ROOT, "packages/plugin/src", folder));
  expect(
    imports.filter(({ spec }) =>
      /opencode-ai|\/features\/|\/host\/(?!types|actors|config-files)|\/runtime\.js$/.test(spec),
    ),
  ).toEqual([]);
});

test.each([
  [FEATURE, "@idumb/core", true],
  [CORE, "@idumb/anchors", false],
  [FEATURE, "@idumb/anchors/words", false],
  [FEATURE, "@opencode-ai/plugin", false],
  [PLUGIN, "@idumb/opencode-plugin", false],
])("layer %i may import %s: %s", (layer, spec, want) => {
  expect(isAllowed(layer, spec)).toBe(want);
});
