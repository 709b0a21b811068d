import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { decodeText, isJsonObject, type JsonObject, messageOf, splitFrontMatter } from "@idumb/core";
import { type ParseError, parse } from "jsonc-parser";
import type { Config } from "../opencode1/types.js";
import { configSearch, globalConfigFolder } from "./config-search.js";
import { isEffect, parseRules, permissionMapOf, rulesOf } from "./permission-lists.js";

/** One file's or variable's settings, in OpenCode 1's form. */
type Layer = {
  agent: Record<string, JsonObject>;
  tools: JsonObject;
  permission: JsonObject;
  /** Whether it had a `permissions` list, which only OpenCode 2 accepts. */
  hasLists: boolean;
  shell: unknown;
};

/** `read` may throw. */
type Source = { name: string; read(): Layer };

const MAX_FILE_BYTES = 1_000_000;
const JSON_NAMES = ["opencode.json", "opencode.jsonc"];
const AGENT_KEYS = new Set(
  "name model variant prompt description temperature top_p mode hidden color steps maxSteps options permission disable tools".split(
    " ",
  ),
);

/** OpenCode 2 reads an agent file in its own form when the front matter has one of these. */
const OPENCODE_2_AGENT_KEYS = ["permissions", "request", "system", "disabled"];

/** The agents and permissions of either OpenCode, in OpenCode 1's form. A bad file is reported and skipped. */
export function readHostConfig(root: string, cwd: string, onProblem: (message: string) => void): Config {
  const layers = readLayers(sources(resolve(root), resolve(cwd), agentFiles), onProblem);

  const combined = layers.some(({ hasLists }) => hasLists) ? appendRules(layers) : mergeRules(layers);
  return { ...combined, shell: shellIn(layers) } as Config;
}

/** The `shell` setting alone, which spares reading the agents' files. The host itself reports a bad file. */
export function readShellSetting(root: string, cwd: string): unknown {
  const withoutAgents = sources(resolve(root), resolve(cwd), () => []);
  return shellIn(readLayers(withoutAgents, () => {}));
}

function shellIn(layers: Layer[]): unknown {
  return layers.findLast(({ shell }) => shell !== undefined)?.shell;
}

function readLayers(all: Source[], onProblem: (message: string) => void): Layer[] {
  const layers: Layer[] = [];
  for (const { name, read } of all) {
    try {
      layers.push(read());
    } catch (error) {
      onProblem(`${name} was skipped: ${messageOf(error)}`);
    }
  }
  return layers;
}

/** OpenCode 1 merges its layers key by key. */
function mergeRules(layers: Layer[]): { agent: JsonObject; permission: JsonObject } {
  const merged = (key: "agent" | "tools" | "permission"): JsonObject =>
    layers.reduce<JsonObject>((base, layer) => merge(base, layer[key]), {});

  return { agent: merged("agent"), permission: merge(fromTools(merged("tools")), merged("permission")) };
}

/** OpenCode 2 puts each layer's rules after those of the weaker layers. */
function appendRules(layers: Layer[]): { agent: JsonObject; permission: JsonObject } {
  const agents = Object.entries(mergeRules(layers).agent).map(([name, agent]) => {
    const rules = layers.flatMap((layer) => rulesOf(layer.agent[name]?.permission));
    return [name, { ...objectOf(agent, name), permission: permissionMapOf(rules) }];
  });

  const globalRules = layers.flatMap((layer) => [...rulesOf(fromTools(layer.tools)), ...rulesOf(layer.permission)]);
  return { agent: Object.fromEntries(agents), permission: permissionMapOf(globalRules) };
}

/** Weakest first. The host lets the nearest opencode.json win, but the farthest .opencode folder. */
function sources(root: string, cwd: string, agentsUnder: (folder: string) => Source[]): Source[] {
  const { env } = process;
  const global = globalConfigFolder();
  const { upward, folders } = configSearch(cwd, root);
  const jsonIn = (folder: string): Source[] => JSON_NAMES.flatMap((name) => jsonFile(join(folder, name)));
  const variable = (name: string, wrap = (value: JsonObject): JsonObject => value): Source[] =>
    env[name] ? [{ name, read: () => layerOf(wrap(parseJsonc(env[name] ?? ""))) }] : [];
  return [
    ...jsonFile(join(global, "config.json")),
    ...jsonIn(global),
    ...(env.OPENCODE_CONFIG ? jsonFile(env.OPENCODE_CONFIG) : []),
    ...upward.toReversed().flatMap(jsonIn),
    ...[...new Set([global, ...folders])].flatMap((folder) => [
      ...(folders.includes(folder) ? jsonIn(folder) : []),
      ...agentsUnder(join(folder, "agent")),
      ...agentsUnder(join(folder, "agents")),
    ]),
    ...variable("OPENCODE_CONFIG_CONTENT"),
    ...variable("OPENCODE_PERMISSION", (permission) => ({ permission })),
  ];
}

function jsonFile(path: string): Source[] {
  return existsSync(path) ? [{ name: path, read: () => layerOf(parseJsonc(readText(path))) }] : [];
}

/** `above` holds the real paths walked so far, so that a link to a parent ends the walk. */
function agentFiles(path: string, names: string[] = [], above: string[] = []): Source[] {
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
      return path.endsWith(".md") ? [{ name: path, read: () => readAgent(path, names.join("/").slice(0, -3)) }] : [];
    }
    const real = realpathSync(path);
    if (above.includes(real)) return [];
    return readdirSync(path)
      .sort()
      .flatMap((name) => agentFiles(join(path, name), [...names, name], [...above, real]));
  } catch (error) {
    return [
      {
        name: path,
        read: () => {
          throw error;
        },
      },
    ];
  }
}

function readAgent(path: string, name: string): Layer {
  const { data, body, problem } = splitFrontMatter(readText(path));
  if (problem) throw new Error(problem);

  const isOpenCode2 = OPENCODE_2_AGENT_KEYS.some((key) => key in data);
  if (isOpenCode2) return layerOf({ agents: { [name]: { ...data, system: body.trim() } } });

  const agent = { name, ...data, prompt: body.trim() };
  return layerOf({ agent: { [String(agent.name)]: agent } });
}

function readText(path: string): string {
  const stats = statSync(path);
  if (!stats.isFile() || stats.size > MAX_FILE_BYTES) throw new Error("It must be a regular file of at most 1 MB.");
  return decodeText(readFileSync(path));
}

function parseJsonc(text: string): JsonObject {
  const json = text.replace(/\{env:(\w+)\}/g, (_, name: string) => process.env[name] ?? "");
  const faults: ParseError[] = [];
  const value: unknown = parse(json, faults, { allowTrailingComma: true, allowEmptyContent: true });
  if (faults[0]) throw new Error(`Line ${json.slice(0, faults[0].offset).split("\n").length} is not valid JSON.`);
  return objectOf(value, "The content");
}

function layerOf(raw: JsonObject): Layer {
  const agents1 = agentsIn(raw, "agent");
  const agents2 = agentsIn(raw, "agents");

  // Where one file defines an agent in both forms, OpenCode 2 takes its own.
  const agent = Object.fromEntries([
    ...agents1.map(([name, definition]) => [name, agentOf(definition)]),
    ...agents2.map(([name, definition]) => [name, openCode2AgentOf(definition)]),
  ]);

  const map = permissionsOf(raw.permission);
  const permission = raw.permissions ? permissionMapOf([...rulesOf(map), ...parseRules(raw.permissions)]) : map;
  const hasLists = Boolean(raw.permissions) || agents2.some(([, definition]) => definition.permissions);
  return { agent, tools: toolsOf(raw.tools), permission, hasLists, shell: raw.shell };
}

function agentsIn(raw: JsonObject, key: string): [string, JsonObject][] {
  return Object.entries(objectOf(raw[key], key)).map(([name, definition]) => [name, objectOf(definition, name)]);
}

function openCode2AgentOf(raw: JsonObject): JsonObject {
  const { description, mode, hidden, model, system, disabled, request, permissions } = raw;
  const fields = Object.entries({ description, mode, hidden, model, prompt: system, disable: disabled });

  return {
    // A field that is not given must not hide that of a weaker layer.
    ...Object.fromEntries(fields.filter(([, value]) => value !== undefined)),
    options: objectOf(objectOf(request, "request").body, "request.body"),
    permission: permissionMapOf(parseRules(permissions ?? [])),
  };
}

function agentOf(raw: JsonObject): JsonObject {
  const unknown = Object.fromEntries(Object.entries(raw).filter(([key]) => !AGENT_KEYS.has(key)));
  const options = { ...objectOf(raw.options, "options"), ...unknown };
  return { ...raw, options, permission: { ...fromTools(raw.tools), ...permissionsOf(raw.permission) } };
}

function toolsOf(raw: unknown): JsonObject {
  const tools = objectOf(raw, "tools");
  if (Object.values(tools).some((on) => typeof on !== "boolean")) throw new Error("Each tool must be true or false.");
  return tools;
}

function fromTools(tools: unknown): JsonObject {
  const rules = Object.entries(toolsOf(tools)).map(([tool, on]) => [
    ["write", "patch"].includes(tool) ? "edit" : tool,
    on ? "allow" : "deny",
  ]);
  return Object.fromEntries(rules);
}

function permissionsOf(raw: unknown): JsonObject {
  const permissions = typeof raw === "string" ? { "*": raw } : objectOf(raw, "permission");
  for (const [name, rule] of Object.entries(permissions)) {
    const actions = isJsonObject(rule) ? Object.values(rule) : [rule];
    if (!actions.every(isEffect)) {
      throw new Error(`The permission ${name} must be allow, ask or deny.`);
    }
  }
  return permissions;
}

function merge(base: JsonObject, over: JsonObject): JsonObject {
  const merged = new Map(Object.entries(base));
  for (const [key, value] of Object.entries(over)) {
    const old = merged.get(key);
    merged.set(key, isJsonObject(old) && isJsonObject(value) ? merge(old, value) : value);
  }
  return Object.fromEntries(merged);
}

function objectOf(value: unknown, what: string): JsonObject {
  const given = value ?? {};
  if (!isJsonObject(given)) throw new Error(`${what} must be a map of names to values.`);
  return given;
}
