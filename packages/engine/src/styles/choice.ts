import { excerpt, messageOf } from "@idumb/core";
import { agentStyle, type Style } from "@idumb/styles";
import { sessionChoice } from "../actions/styles.js";
import { parentOf } from "../lineage.js";
import type { Request } from "../prompt/request.js";
import { type Runtime, stateOf } from "../runtime.js";

/**
 * A request's style. It is looked up once for each message, so that editing its file breaks no turn's prefix, and
 * again when the model chooses one.
 */
export async function styleOfRequest(runtime: Runtime, { session, agent, asked }: Request): Promise<Style | undefined> {
  const state = stateOf(runtime, session);
  const record = await runtime.workspace
    .session(session)
    .record.read()
    .catch(() => undefined);
  const key = JSON.stringify([agent, asked, record?.styleChoice]);

  if (state.style?.key !== key) state.style = { key, chosen: await styleFor(runtime, session, agent) };
  return state.style.chosen;
}

/** The first of these: the model's choice for the session, the agent's own style, the project's. */
export async function styleFor(runtime: Runtime, session: string, agent: string): Promise<Style | undefined> {
  const chosen = await sessionChoice(runtime.workspace, session);
  const sessionStyle = chosen === undefined ? undefined : runtime.styles.find(chosen);

  return sessionStyle ?? (await ownStyleOf(runtime, agent)) ?? projectStyleFor(runtime, session);
}

async function ownStyleOf({ host, styles, faults }: Runtime, agent: string): Promise<Style | undefined> {
  const declared = (await host.agents()).profileOf(agent).style;
  if (declared === undefined) return undefined;

  try {
    return agentStyle(declared, styles);
  } catch (error) {
    faults.warn(`The output-style of the agent ${agent} is passed over: ${messageOf(error)}`);
    return undefined;
  }
}

async function projectStyleFor(runtime: Runtime, session: string): Promise<Style | undefined> {
  const { workspace, styles, faults } = runtime;
  if (!workspace.settings.style.subagents && (await parentOf(runtime, session))) return undefined;

  const { activeStyle } = await workspace.state.read();
  const style = styles.find(activeStyle);
  if (!style) faults.warn(`The style "${excerpt(activeStyle, 60)}" is gone, so none is used. /idumb:style lists them.`);

  return style;
}
