import { join, posix } from "node:path";
import type { ProjectCheck } from "./check.js";
import { has, read } from "./files.js";

const CARGO_WORKSPACE = /^[ \t]*(\[[ \t]*workspace[ \t]*[\].]|workspace[ \t]*(\.|=[ \t]*\{))/m;
/** `use ./a`, or a block of folders in round brackets. */
const GO_USE = /^[ \t]*use\b[ \t]*(?:\(([^()]*)\)|(.+))/gm;

export function rustTests(root: string, folder: string): ProjectCheck[] {
  const path = join(root, folder);
  const manifest = "Cargo.toml";
  if (!has(path, manifest)) return [];

  // Where the workspace's root is a package too, plain `cargo test` skips the members.
  const args = CARGO_WORKSPACE.test(read(path, manifest)) ? ["test", "--workspace"] : ["test"];
  return [{ program: "cargo", args, folder, manifest }];
}

export function goTests(root: string, folder: string): ProjectCheck[] {
  const path = join(root, folder);

  // `./...` stops at the edge of a module, so each module of a workspace is named.
  const patterns = goModulesIn(read(path, "go.work")).map((module) => `./${posix.join(module, "...")}`);
  if (patterns.length > 0) return [{ program: "go", args: ["test", ...patterns], folder, manifest: "go.work" }];

  return has(path, "go.mod") ? [{ program: "go", args: ["test", "./..."], folder, manifest: "go.mod" }] : [];
}

export function leanBuild(root: string, folder: string): ProjectCheck[] {
  const manifest = ["lakefile.lean", "lakefile.toml"].find((file) => has(join(root, folder), file));

  return manifest ? [{ program: "lake", args: ["build"], folder, manifest }] : [];
}

/** The modules of a go.work that lie inside the project. */
function goModulesIn(text: string): string[] {
  const directives = [...text.replace(/\/\/.*/g, "").matchAll(GO_USE)];
  const lines = directives.flatMap(([, block, single]) => (block ?? single ?? "").split("\n"));

  const written = lines.map((line) => line.trim().replace(/^["`]|["`]$/g, "")).filter(Boolean);
  const modules = written.map((module) => posix.normalize(module.replaceAll("\\", "/")));
  return modules.filter((module) => !/^(\.\.(\/|$)|\/|\w:)/.test(module));
}
