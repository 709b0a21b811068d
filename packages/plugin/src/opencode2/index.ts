import { findRoot } from "@idumb/core";
import { Engine } from "@idumb/engine";
import { LOADED_FROM } from "../heartbeat.js";
import { RPC } from "../shared/rpc.js";
import type { Connection } from "./adapter.js";
import { registerAgents } from "./agents.js";
import { registerAsking } from "./asking.js";
import { registerCommands } from "./commands.js";
import { followEvents } from "./events.js";
import { registerHooks } from "./hooks.js";
import { hostOf } from "./host.js";
import { joinProject } from "./project-state.js";
import { revertMethods } from "./revert.js";
import { registerSkills } from "./skills.js";
import { registerTools } from "./tools.js";
import type { PluginContext } from "./types.js";

type Cleanup = () => Promise<void>;

/**
 * OpenCode 2's entry into iDumb. If it threw, sessions would run with no iDumb and nothing said, so a step that fails
 * is reported and takes no other with it. It waits for nothing but the host's own registrations.
 */
export async function setup(
  given: object,
  { skillsFolder }: { skillsFolder?: string } = {},
): Promise<Cleanup | undefined> {
  // OpenCode 1 calls this too, with no sessions to hook into.
  if (!("session" in given)) return undefined;
  const context = given as PluginContext;

  const { directory } = context.location;
  const root = findRoot(directory);
  const { state, leave } = joinProject(root);

  const connection: Connection = { context, root, directory, state };
  const engine = new Engine({ host: hostOf(connection), root, directory, memory: state.memory });
  const adapter = { connection, engine };
  const { faults } = engine;

  await faults.attempt("the hooks", () => registerHooks(adapter));
  await faults.attempt("the link to the TUI", () => registerRpc(connection));
  await faults.attempt("questions to the user", () => registerAsking(context));
  await faults.attempt("agents", () => registerAgents(connection));
  await faults.attempt("tools", () => registerTools(adapter));
  await faults.attempt("slash commands", () => registerCommands(adapter));
  if (skillsFolder) await faults.attempt("skills", () => registerSkills(context, skillsFolder));
  void faults.attempt("events", () => followEvents(adapter));

  return async () => {
    leave();
    await engine.suspend();
  };
}

async function registerRpc(connection: Connection): Promise<void> {
  const { context, root, directory, state } = connection;
  const ping = async (): Promise<object> => ({ from: LOADED_FROM, root });

  const { events } = await context.rpc.register(RPC, { ping, ...revertMethods(connection) });
  state.emitters.set(directory, (name, data) => events.emit(name, data));
}
