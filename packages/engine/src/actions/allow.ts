import { escapeMarkers, excerpt, IdumbError } from "@idumb/core";
import { type Permit, PermitBook, type PermitScope } from "../permits/book.js";
import { asTyped, type Context, type Outcome } from "./context.js";

const HOW_LONG: Record<PermitScope, string> = {
  once: "once",
  session: "for the rest of its session",
  always: "always, for you in this project",
};

/** Permits the call that was last refused or asked about: in the caller's session, or from the CLI in any. */
export async function allowLastCall(context: Context, scope: PermitScope): Promise<Outcome> {
  const book = new PermitBook(context.workspace);

  const call = await book.lastStopped(context.lineage.at(-1));
  if (!call) throw new IdumbError("refused", "There is nothing to allow: no call has been refused or asked about.");
  if (call.isFinal) {
    throw new IdumbError("refused", `iDumb never lets an agent run this: ${escapeMarkers(call.label)}`);
  }

  const permit = await book.grant(call, scope);
  const lines = [
    `Allowed ${HOW_LONG[scope]}: ${escapeMarkers(permit.label)}`,
    `Tell the agent to try again. To take this back: ${asTyped(context, `allow revoke ${permit.id}`)}`,
  ];
  return { text: lines.join("\n"), data: permitData(permit) };
}

export async function listPermits(context: Context): Promise<Outcome> {
  const permits = await permitsInView(context);

  const text = permits.map(permitLine).join("\n") || "Nothing is allowed past the guards.";
  return { text: escapeMarkers(text), data: permits.map(permitData) };
}

export async function revokePermit(context: Context, id: string): Promise<Outcome> {
  const permit = await new PermitBook(context.workspace).remove(id.toLowerCase());
  if (!permit) {
    throw new IdumbError("refused", `There is no permit "${excerpt(id, 40)}". See ${asTyped(context, "allow list")}.`);
  }

  return { text: `No longer allowed: ${escapeMarkers(permit.label)}`, data: permitData(permit) };
}

export function permitsInView({ workspace, lineage }: Context): Promise<Permit[]> {
  return new PermitBook(workspace).list(lineage.at(-1));
}

export function permitLine({ id, scope, label }: Permit): string {
  return `${id} (${scope}) ${label}`;
}

export function permitData({ id, scope, label, codes }: Permit): object {
  return { id, scope, call: label, codes };
}
