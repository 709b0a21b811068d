import { excerpt, messageOf } from "@idumb/core";
import { agentStyle, type Style } from "@idumb/styles";
import { libraryOf, sessionChoice } from "../../actions/styles.js";
import { declaredStyle } from "../../host/agent-options.js";
import { slot } from "../../host/sessions.js";
import type { Runtime } from "../../runtime.js";

/** The style of the session's latest request. It is looked up once for each message. */
export const inUse = slot(
  (): { message?: string | undefined; style?: Style | undefined; section?: { key: string; text: string } } => ({}),
);

/** First wins: the model's choice for the session, the agent's own style, the project's. */
export async function styleFor(runtime: Runtime, session: string, agent: string): Promise<Style | undefined> {
  const { workspace } = runtime;
  const library = libraryOf(workspace);
  const chosen = await sessionChoice(workspace, session);
  const own = chosen === undefined ? undefined : library.find(chosen);
  if (own) return own;

  const declared = declaredStyle(agent, runtime.config);
  try {
    if (declared !== undefined) return agentStyle(declared, library);
  } catch (error) {
    runtime.warn(`The output-style of the agent ${agent} is passed over: ${messageOf(error)}`);
  }

  if (!workspace.settings.style.subagents && (await runtime.sessions.parentOf(session))) return undefined;
  const { activeStyle } = await workspace.state.read();
  const style = library.find(activeStyle);
  if (!style)
    runtime.warn(`The style "${excerpt(activeStyle, 60)}" is gone, so none is used. /idumb:style lists them.`);
  return style;
}
