// Each function lists what a user can rely on, one short line for each fact. A release may add facts, but not lose one.
import type { Group, server } from "@idumb/plugin";
import type { ScratchProject } from "./scratch.js";

interface Schema {
  type?: string;
  default?: unknown;
  enum?: unknown[];
  properties?: Record<string, Schema>;
}

/** The flags in a command's help, and the arguments on its usage line. */
export function helpFacts(project: ScratchProject, command: string): string[] {
  const { stdout } = project.idumb(...command.split(" ").slice(1), "--help");

  const usage = new RegExp(`^Usage: ${command} (.*)`).exec(stdout)?.[1] ?? "";
  const flags = [...stdout.matchAll(/^ {2}(?:-\w, )?(--[\w-]+(?: <\S+>)?)/gm)].map(([, flag = ""]) => flag);
  return [...usage.split(" "), ...flags];
}

/** A command's exit code, and the path and type of each value in its JSON. */
export function jsonFacts(project: ScratchProject, args: string[]): string[] {
  const { status, stdout } = project.idumb(...args, "--json");
  return [`exit ${status}`, ...new Set(shapeOf(JSON.parse(stdout), "$"))];
}

function shapeOf(value: unknown, path: string): string[] {
  if (value === null || typeof value !== "object") return [`${path}: ${value === null ? "null" : typeof value}`];
  if (Array.isArray(value)) return [`${path}: array`, ...value.flatMap((item) => shapeOf(item, `${path}[]`))];

  return [`${path}: object`, ...Object.entries(value).flatMap(([key, item]) => shapeOf(item, `${path}.${key}`))];
}

/** Each key of a JSON Schema, with its type, default and choices. */
export function schemaFacts({ properties = {} }: Schema, prefix = ""): string[] {
  return Object.entries(properties).flatMap(([key, schema]) => {
    const path = prefix + key;
    if (schema.properties) return schemaFacts(schema, `${path}.`);

    const fallback = "default" in schema ? [`${path} = ${JSON.stringify(schema.default)}`] : [];
    const choices = (schema.enum ?? []).map((choice) => `${path} may be ${choice}`);
    return [`${path}: ${schema.type ?? "any"}`, ...fallback, ...choices];
  });
}

/** The commands that slash commands share with the CLI, with their options and choices. */
export function groupFacts(groups: readonly Group[]): string[] {
  const commands = groups.flatMap((group) => group.commands);

  return commands.flatMap(({ name, args = [], options = [] }) => [
    name,
    ...args.map((arg, index) => `${name} argument ${index + 1}: ${arg.name}`),
    ...options.map((option) => `${name} --${option.name}`),
    ...options.flatMap((option) => (option.choices ?? []).map((choice) => `${name} --${option.name} ${choice}`)),
  ]);
}

/** The tools, slash commands and agents that the plugin gives OpenCode 1. */
export async function serverFacts(start: typeof server, root: string): Promise<string[]> {
  const hooks = await start({ client: {}, directory: root, worktree: root });
  const config: Parameters<typeof hooks.config>[0] = {};
  await hooks.config(config);
  await hooks.dispose();

  return [
    ...Object.entries(hooks.tool).flatMap(([name, tool]) => schemaFacts(tool.jsonSchema, `tool ${name} `)),
    ...Object.keys(config.command ?? {}).map((name) => `command /${name}`),
    ...Object.keys(config.agent ?? {}).map((name) => `agent ${name}`),
  ];
}
