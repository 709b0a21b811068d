import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { CODES, settingsJsonSchema } from "@idumb/core";
import { GROUPS, server } from "@idumb/plugin";
import { afterAll, describe, expect, it } from "vitest";
import { runGroup } from "./cli/run-step.js";
import { setupGroups } from "./cli/setup.js";

interface Schema {
  properties?: Record<string, Schema>;
  default?: unknown;
  enum?: string[];
}

const root = fileURLToPath(new URL("../../..", import.meta.url));
const read = (path: string) => readFileSync(path, "utf8").replaceAll("\r\n", "\n");
const matches = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map((match) => match[1] ?? "");
const spans = (text = "") => matches(text, /`([^`]+)`/g);
const withoutFences = (text: string) => text.replace(/^```[\s\S]*?^```/gm, "");
const filesIn = (folder: string) =>
  existsSync(folder)
    ? readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => join(folder, name))
    : [];

const members = ["apps", "packages"].flatMap((kind) =>
  readdirSync(join(root, kind)).map((name) => join(root, kind, name)),
);
const pages = [
  ...readdirSync(root).map((name) => join(root, name)),
  ...filesIn(join(root, "docs")),
  ...members.map((member) => join(member, "README.md")),
].filter((path) => path.endsWith(".md") && existsSync(path));
const sources = members
  .filter((member) => member !== join(root, "apps", "e2e"))
  .flatMap((member) => [...filesIn(join(member, "src")), ...filesIn(join(member, "assets"))])
  .filter((path) => /(?<!\.test)\.(tsx?|md)$/.test(path));

const project = mkdtempSync(join(tmpdir(), "idumb-reference-"));
afterAll(() => rmSync(project, { recursive: true, force: true }));
const { tool: tools } = await server({ client: {}, directory: project, worktree: project } as never);
const groups = [...setupGroups(project), runGroup(), ...GROUPS];

function section(heading: string) {
  const sections = read(join(root, "docs", "reference.md")).split(/^## /m);
  return sections.find((text) => text.startsWith(`${heading}\n`)) ?? "";
}

/** The cells of a section's table, without its header. */
function rows(heading: string) {
  return matches(section(heading), /^\|(.*)\|$/gm)
    .slice(2)
    .map((row) => row.split("|").map((cell) => cell.trim()));
}

function leaves({ properties = {} }: Schema, prefix = ""): [string, Schema][] {
  return Object.entries(properties).flatMap(([key, value]): [string, Schema][] =>
    value.properties ? leaves(value, `${prefix}${key}.`) : [[prefix + key, value]],
  );
}

function defaultOf(key: string, leaf: Schema) {
  if ("default" in leaf) return `\`${JSON.stringify(leaf.default)}\``;
  return key.startsWith("budget.") ? "none" : "detected";
}

describe("the reference", () => {
  it("has exactly the settings, with their defaults and choices", () => {
    const settings = leaves(settingsJsonSchema());
    const documented = rows("Settings");
    expect(documented.map(([key, fallback]) => `${key} ${fallback}`).sort()).toEqual(
      settings.map(([key, leaf]) => `\`${key}\` ${defaultOf(key, leaf)}`).sort(),
    );
    for (const [key, leaf] of settings.filter(([, one]) => one.enum)) {
      expect(spans(documented.find(([name]) => name === `\`${key}\``)?.[2]), key).toEqual(leaf.enum);
    }
  });

  it("has exactly the commands, with their arguments, doors and options", () => {
    const documented = rows("Commands").map(([usage, where, , options]) => {
      const flags = spans(options).filter((span) => span.startsWith("--"));
      return [spans(usage)[0], where, ...flags.sort()].join(" ");
    });
    const actual = groups.flatMap(({ slash, cli, commands }) =>
      commands.map(({ name, args = [], options = [] }) =>
        [
          name,
          ...args.map((arg) => (arg.optional ? `[${arg.name}]` : `<${arg.name}>`)),
          cli === false ? "slash" : slash ? "both" : "CLI",
          ...options.map((option) => `--${option.name}${option.value ? ` <${option.value}>` : ""}`).sort(),
        ].join(" "),
      ),
    );
    expect(documented.sort()).toEqual(actual.sort());
  });

  it("names exactly the commands that need no prefix", () => {
    const aliases = groups.filter(({ slash }) => slash === "alias").map(({ name }) => name);
    expect(matches(section("Commands"), /`\/(\w+)`/g).sort()).toEqual(aliases.sort());
  });

  it("has exactly the tools, with their actions", () => {
    const documented = rows("Tools").map(([name, actions]) => [spans(name)[0], spans(actions)]);
    const actual = Object.entries(tools).map(([name, tool]) => [
      name,
      (tool.jsonSchema as Schema).properties?.action?.enum,
    ]);
    expect(Object.fromEntries(documented)).toEqual(Object.fromEntries(actual));
  });

  it("has exactly the codes", () => {
    const findings = matches(read(join(root, "packages/engine/src/actions/validate/checks.ts")), /code: "(\w+)"/g);
    const documented = rows("Codes").map(([code]) => spans(code)[0]);
    expect(documented.sort()).toEqual([...new Set([...CODES, ...findings])].sort());
  });

  it("explains each row", () => {
    const meanings = [
      ...["Settings", "Commands", "Tools", "Codes"].flatMap((heading) => rows(heading).filter((cells) => !cells[2])),
      ...rows("Codes").filter((cells) => !cells[1]),
    ];
    expect(meanings).toEqual([]);
  });
});

describe("the docs and the source", () => {
  it("link only to files and headings that exist", () => {
    const headingsOf = (path: string) =>
      matches(withoutFences(read(path)), /^#+ (.*)$/gm).map((heading) =>
        heading
          .toLowerCase()
          .replace(/[^\w -]/g, "")
          .replaceAll(" ", "-"),
      );
    const links = pages.flatMap((page) =>
      matches(withoutFences(read(page)).replace(/`[^`\n]*`/g, ""), /\]\((?![a-z]+:)([^)\s]+)\)/g).map((link) => ({
        page,
        link,
      })),
    );
    const broken = links.filter(({ page, link }) => {
      const [path, heading] = link.split("#");
      const target = path ? resolve(dirname(page), decodeURI(path)) : page;
      return !existsSync(target) || (heading && target.endsWith(".md") && !headingsOf(target).includes(heading));
    });
    expect(links).not.toEqual([]);
    expect(broken.map(({ page, link }) => `${relative(root, page)}: ${link}`)).toEqual([]);
  });

  it.each([
    ["tools and permissions", /\b(idumb_[a-z_]+)/g, [...Object.keys(tools), "idumb_anchor_project"]],
    ["slash commands", /\/idumb:([a-z-]+)/g, groups.filter(({ slash }) => slash).map(({ name }) => name)],
    ["CLI commands", /`idumb ([a-z]+)/g, groups.filter(({ cli }) => cli !== false).map(({ name }) => name)],
  ])("name only %s that exist", (_, pattern, known) => {
    const named = [...sources, ...pages].flatMap((path) =>
      matches(read(path), pattern).map((name) => ({ path, name })),
    );
    const unknown = named.filter(({ name }) => !known.includes(name));
    expect(named).not.toEqual([]);
    expect(unknown.map(({ path, name }) => `${relative(root, path)}: ${name}`)).toEqual([]);
  });
});
