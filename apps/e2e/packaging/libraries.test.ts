import { expect, inject, onTestFinished, test } from "vitest";
import { writeFiles } from "../src/harness/files.js";
import { removeFolder, tempFolder } from "../src/harness/processes.js";
import { BUNDLE, PUBLISHED, tarballOf } from "./repository.js";
import { run } from "./run.js";

const names = PUBLISHED.map(({ name }) => name);
const tool = (name, ...args) => run(inject("repository"), `node_modules/.bin/${name}`, ...args);

/** Installs the packages in an empty project, compiles `source` with their declarations checked, and runs it. */
async function consume(packages, source) {
  const folder = tempFolder();
  onTestFinished(() => removeFolder(folder));
  const compilerOptions = { strict: true, module: "NodeNext", target: "ES2023", types: ["node"], skipLibCheck: false };
  writeFiles(folder, { "package.json": { type: "module" }, "tsconfig.json": { compilerOptions }, "main.ts": source });
  await run(folder, "npm", "install", "@types/node@20", ...packages.map(tarballOf));
  await tool("tsc", "--project", folder);
  return run(folder, process.execPath, "main.js");
}

test.each(names)("%s passes publint and attw, and ships a licence but no tests", async (name) => {
  const tarball = tarballOf(name);
  await tool("publint", "run", tarball, "--strict");
  await tool("attw", tarball, "--profile", "esm-only", "--no-definitely-typed");
  const files = (await run(".", "tar", "-tzf", tarball)).split("\n");
  expect(files).toEqual(expect.arrayContaining(["package/LICENSE", "package/README.md"]));
  expect(files.filter((file) => /\.test\.|\/testing\//.test(file))).toEqual([]);
});

test("@idumb/core works alone, with types", async () => {
  const source = `
    import { Storage } from "@idumb/core";
    import * as z from "zod";

    const counter = new Storage(process.cwd()).store(".idumb/counter.json", {
      version: 1,
      schema: z.looseObject({ count: z.number() }),
      empty: () => ({ count: 0 }),
    });
    await Promise.all([1, 2, 3].map(() => counter.update((old) => ({ ...old, count: old.count + 1 }))));
    // @ts-expect-error The count is known to be a number.
    const count: string = (await counter.read()).count;
    console.log(String(count));`;
  expect(await consume(["@idumb/core"], source)).toBe("3\n");
});

test("every library compiles and loads in another project", async () => {
  const libraries = names.filter((name) => name !== BUNDLE);
  const source = libraries.map((name) => `console.log(Object.keys(await import("${name}")).length > 0);`).join("\n");
  expect(await consume(libraries, source)).toBe("true\n".repeat(libraries.length));
});
