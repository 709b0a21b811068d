import { ResultFilter } from "@idumb/enforcement";
import { isWaived } from "../level.js";
import { journal, type Runtime } from "../runtime.js";
import { mapStrings } from "../secrets/strings.js";
import type { OpenCall } from "../session-state.js";

/** A result without the lines of the files that a rule keeps private. Undefined when it has none. */
export async function withoutPrivateLines<T>(
  runtime: Runtime,
  session: string,
  { sweep, agent, use }: OpenCall,
  result: T,
): Promise<{ data: T; note: string } | undefined> {
  if (!sweep) return undefined;

  const filter = new ResultFilter(sweep);
  const data = mapStrings(result, (text) => filter.apply(text));
  const { note } = filter;
  if (note === undefined) return undefined;

  const code = "ANCHOR_DENIED";
  const reason = `The result of ${use.tool} has lines of private files`;
  if (await isWaived(runtime.workspace, { code, reason }, session, agent)) return undefined;

  await journal(runtime, session, { type: "masking", code, agent, message: `${reason}, which were left out` });
  return { data, note };
}
