import { excerpt, IdumbError } from "@idumb/core";
import { allowLastCall, listPermits, revokePermit } from "../actions/allow.js";
import { PERMIT_SCOPES, type PermitScope } from "../permits/book.js";
import type { Group } from "./spec.js";

export const allowGroup: Group = {
  name: "allow",
  help: "Permit the call that was last refused or asked about",
  slash: true,
  commands: [
    {
      name: "allow",
      help: "Permit the call that was last refused or asked about",
      args: [{ name: "scope", help: "once (the default), session or always", optional: true }],
      run: async (input, context) => allowLastCall(context, scopeOf(input.text("scope") ?? "once")),
    },
    { name: "allow list", help: "List what is permitted", run: (_, context) => listPermits(context) },
    {
      name: "allow revoke",
      help: "Take a permit back",
      args: [{ name: "id", help: "The permit's id, from the list" }],
      run: (input, context) => revokePermit(context, input.text("id") ?? ""),
    },
  ],
};

function scopeOf(word: string): PermitScope {
  const scope = PERMIT_SCOPES.find((candidate) => candidate === word.toLowerCase());
  if (scope) return scope;

  throw new IdumbError("usage", `"${excerpt(word, 40)}" is none of once, session, always, list and revoke.`);
}
