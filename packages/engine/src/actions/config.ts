import { escapeMarkers, IdumbError, type SettingEntry, type SettingsScope } from "@idumb/core";
import { keepUsersFiles } from "../checkpoints/users-files.js";
import { asTyped, type Context, type Outcome } from "./context.js";

const MAX_VALUE_COLUMN = 24;

/** Shows a setting, a group or all, each with where its value comes from. */
export async function showSettings(context: Context, name: string | undefined, scope: SettingsScope): Promise<Outcome> {
  const { config } = context.workspace;
  const entries = config.entries(name, scope);

  const scopes: SettingsScope[] = scope === "global" ? ["global"] : ["project", "global"];
  const files = scopes.map((one) => `${one}: ${config.nameOf(one)}`);
  const hint = `Change one: ${asTyped(context, "config <key> <value>")}, with --global for every project.`;
  const notes = name === undefined ? ["", ...files, hint] : [config.meaningOf(name) ?? []].flat();

  // The CLI prints the problems by itself, as warnings.
  const problems = context.invokedVia === "cli" ? [] : config.problems;

  return outcomeOf([...tableOf(entries), ...notes, ...problems], dataOf(context, name, entries));
}

export async function setSetting(
  context: Context,
  name: string,
  words: readonly string[],
  scope: SettingsScope,
): Promise<Outcome> {
  assertUser(context);
  const { config } = context.workspace;

  await config.set(scope, name, words);
  if (scope === "project") await keepUsersFiles(context);

  const entries = config.entries(name, scope);
  const lines = [...tableOf(entries), `Saved in ${config.nameOf(scope)}.`];

  const overruled =
    scope === "global" ? config.entries(name, "project").filter(({ source }) => source === "project") : [];
  lines.push(...overruled.map((entry) => `This project keeps its own ${entry.key}: ${shown(entry)}.`));

  if (entries.some(({ key }) => key === "delegation.maxDepth")) {
    lines.push("The host has a limit of its own, which it reads when it starts. `idumb doctor` checks it.");
  }
  return outcomeOf(lines, dataOf(context, name, entries));
}

export async function unsetSetting(context: Context, name: string, scope: SettingsScope): Promise<Outcome> {
  assertUser(context);
  const { config } = context.workspace;

  const wasSet = await config.unset(scope, name);
  if (wasSet && scope === "project") await keepUsersFiles(context);

  const file = config.nameOf(scope);
  const result = wasSet ? `Removed ${name} from ${file}.` : `${file} does not set ${name}.`;
  if (!config.has(name)) return outcomeOf([result], []);

  const entries = config.entries(name, scope);
  return outcomeOf([...tableOf(entries), result], dataOf(context, name, entries));
}

function assertUser({ invokedVia }: Context): void {
  if (invokedVia === "tool") throw new IdumbError("refused", "Only the user can change settings.");
}

/** A single setting is an object, and a group is an array however many it holds. */
function dataOf({ workspace }: Context, name: string | undefined, entries: SettingEntry[]): unknown {
  return name === undefined || workspace.config.isGroup(name) ? entries : entries[0];
}

function outcomeOf(lines: string[], data: unknown): Outcome {
  return { text: escapeMarkers(lines.join("\n")), data };
}

function tableOf(entries: SettingEntry[]): string[] {
  const keyWidth = Math.max(...entries.map(({ key }) => key.length));
  const valueWidth = Math.min(MAX_VALUE_COLUMN, Math.max(...entries.map((entry) => shown(entry).length)));

  return entries.map((entry) => `${entry.key.padEnd(keyWidth)}  ${shown(entry).padEnd(valueWidth)}  (${entry.source})`);
}

function shown({ value }: SettingEntry): string {
  return value === null ? "not set" : JSON.stringify(value);
}
