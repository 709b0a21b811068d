import { digest } from "@idumb/core";
import { stylePrompt } from "@idumb/styles";
import * as z from "zod";
import { DEFAULT_STYLE, describeStyle, listStyles, setStyle } from "../../actions/styles.js";
import type { ChatRequest, Feature, Section } from "../../feature.js";
import { hasOwnPrompt, hideFromSubagents, withholdStyle, withoutBasePrompt } from "../../host/agent-options.js";
import { defineTool, required } from "../../host/tool.js";
import type { Runtime } from "../../runtime.js";
import { inUse, styleFor } from "./choice.js";

/** Puts the session's style into iDumb's block of the system prompt. */
export function styleInjection(runtime: Runtime, skillsFolder: string | undefined): Feature {
  const tool = defineTool(runtime, {
    description: "This session's output style.",
    args: { action: z.enum(["list", "set", "info", "reset"]), name: z.string().optional() },
    async run({ action, name }, { sessionID }) {
      const context = await runtime.contextOf(sessionID, "tool");
      if (action === "list") return (await listStyles(context)).text;
      if (action === "info") return (await describeStyle(context, name)).text;
      const { text } = await setStyle(context, action === "reset" ? DEFAULT_STYLE : required(name, "name"));
      runtime.sessions.get(sessionID).get(inUse).message = undefined;
      return text;
    },
  });

  async function choose({ session, agent, asked }: ChatRequest): Promise<Section> {
    const style = await styleFor(runtime, session.id, agent);
    const text = style ? stylePrompt(style) : "";
    const section = { key: digest(text), text };
    Object.assign(session.get(inUse), { message: asked, style, section });
    return section;
  }

  return {
    name: "styles",
    tools: { idumb_style: tool },

    configure(config) {
      hideFromSubagents(config, "idumb_style");
      if (skillsFolder)
        config.skills = { ...config.skills, paths: [...new Set([...(config.skills?.paths ?? []), skillsFolder])] };
    },

    onProviderOptions: withholdStyle,

    section(request) {
      const { message, section } = request.session.get(inUse);
      return message === request.asked ? section : choose(request);
    },

    onSystem(session, system) {
      const { style } = session.get(inUse);
      if (style?.keepCodingInstructions !== false || hasOwnPrompt(session.agent ?? "", runtime.config)) return;
      const rest = withoutBasePrompt(system[0] ?? "");
      if (rest) system[0] = rest;
      else runtime.warn(`OpenCode's base prompt was not recognised, so the style ${style.name} keeps it.`);
    },

    async standing(session) {
      const style = await styleFor(runtime, session.id, await runtime.sessions.agentOf(session.id));
      return { style: style?.name ?? DEFAULT_STYLE };
    },
  };
}
