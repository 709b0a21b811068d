// Replaces the report of `tsup --metafile` in ./dist with the licence of every package that went into the bundle.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const METAFILE = "dist/metafile-esm.json";
const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;

function noticeOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  if (files.length === 0) throw new Error(`Cannot bundle ${name}: ${folder} has no licence file.`);
  const texts = files.map((file) => readFileSync(join(folder, file), "utf8").trim());
  return [`=== ${name} ${version} (${license}) ===`, ...texts].join("\n\n");
}

const { inputs } = JSON.parse(readFileSync(METAFILE, "utf8"));
const folders = new Set(Object.keys(inputs).flatMap((path) => PACKAGE_FOLDER.exec(path) ?? []));
const notices = [...folders].map(noticeOf).sort();
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", `This bundle includes the packages below.\n\n${notices.join("\n\n")}\n`);
rmSync(METAFILE);
