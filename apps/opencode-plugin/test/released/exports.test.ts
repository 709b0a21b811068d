import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";

const pathTo = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const ROOT = pathTo("../../../..");

function compile(project) {
  const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
  const { status, stdout } = spawnSync(process.execPath, [tsc, "-p", project], { encoding: "utf8" });
  return { status, stdout };
}

test("every released export still exists, with a compatible type", () => {
  expect(compile(pathTo("exports"))).toEqual({ status: 0, stdout: "" });
});

test("the bundle keeps its entries", async () => {
  const { exports, bin } = JSON.parse(readFileSync(pathTo("../../package.json"), "utf8"));
  const load = async (entry) => (await import(pathTo(`../../${exports[entry]}`))).default;

  expect(await load(".")).toMatchObject({ id: "idumb", server: expect.any(Function) });
  expect(await load("./server")).toMatchObject({ id: "idumb", server: expect.any(Function) });
  expect(await load("./tui")).toMatchObject({ id: "idumb", tui: expect.any(Function) });
  expect(bin).toHaveProperty("idumb");
});

test("the check notices an export that is removed or narrowed", () => {
  const copy = mkdtempSync(join(tmpdir(), "idumb-exports-"));
  onTestFinished(() => rmSync(copy, { recursive: true }));
  cpSync(join(ROOT, "packages/anchors/src"), copy, { recursive: true });

  const edit = (name, from, to) => {
    const text = readFileSync(join(copy, name), "utf8");
    expect(text).toContain(from);
    writeFileSync(join(copy, name), text.replace(from, to));
  };
  edit("index.ts", "recallWords,", "");
  edit("compaction.ts", "withoutEchoes(text: string)", 'withoutEchoes(text: "only this")');
  edit("book.ts", "remove(id: string", 'remove(id: "only this"');
  edit("pin.ts", "topic?:", "subject?:");

  const paths = {
    "@idumb/anchors": [join(copy, "index.ts")],
    "@idumb/*": [join(ROOT, "packages/*/src/index.ts")],
  };
  const config = {
    extends: pathTo("exports/tsconfig.json"),
    compilerOptions: { paths, typeRoots: [join(ROOT, "node_modules/@types")] },
    include: [pathTo("exports/anchors.ts")],
  };
  writeFileSync(join(copy, "tsconfig.json"), JSON.stringify(config));

  const lines = readFileSync(pathTo("exports/anchors.ts"), "utf8").split("\n");
  const errors = [...compile(copy).stdout.matchAll(/exports\/anchors\.ts\((\d+),/g)];
  const names = errors.map(([, line]) => /(?:const |IsCompatible<)(\w+)/.exec(lines[line - 1])[1]);
  expect(names.sort()).toEqual(["AnchorBook", "PinRequest", "recallWords", "withoutEchoes"]);
});
