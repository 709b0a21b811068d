import { compactionBrief, type Standing, withCheckpoint, withoutEchoes } from "@idumb/anchors";
import { anchorsInForce } from "../actions/anchors.js";
import type { Feature } from "../feature.js";
import { type LiveSession, slot } from "../host/sessions.js";
import type { Runtime } from "../runtime.js";

/** A summary can come in several pieces of text, and gets one checkpoint. */
const owed = slot(() => ({ checkpoint: false }));

/** Briefs the summariser, and ends its summary with a checkpoint. No guarantee rests on either. */
export function compaction(runtime: Runtime): Feature {
  async function standingOf(session: LiveSession): Promise<Standing> {
    const anchors = await anchorsInForce(await runtime.contextOf(session.id, "tool"));
    const standing: Standing = { anchors, style: (await runtime.workspace.state.read()).activeStyle, delegations: [] };
    return Object.assign(standing, ...(await runtime.features.each("standing", session)));
  }

  return {
    name: "compaction",

    async onCompacting(session, context) {
      session.get(owed).checkpoint = true;
      const brief = compactionBrief(await standingOf(session), context);
      if (brief) context.push(brief);
    },

    async onText(session, output, isSummary) {
      output.text = withoutEchoes(output.text);
      if (!isSummary || !session.get(owed).checkpoint) return;
      session.get(owed).checkpoint = false;
      output.text = withCheckpoint(output.text, await standingOf(session));
    },
  };
}
