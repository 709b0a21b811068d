import { Refusal, type Role } from "@idumb/core";
import { isWaived } from "../level.js";
import type { ToolContext } from "./tool.js";

/** Throws a Refusal unless every role that limits the caller is `allowed` to change `what`. A builder has no limit. */
export async function assertRole(context: ToolContext, allowed: readonly Role[], what: string): Promise<void> {
  const limiters = await context.limiters();
  const limiter = limiters.find(({ role }) => !allowed.includes(role));
  if (!limiter) return;

  const refusal = new Refusal(
    "ROLE_DENIED",
    `${limiter.agent} is a ${limiter.role}, and may only read ${what}.`,
    "Say in your answer what should change.",
  );
  if (await isWaived(context.workspace, refusal, context.lineage[0], context.agent)) return;

  throw refusal;
}
