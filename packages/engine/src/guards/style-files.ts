import { excerpt, Refusal } from "@idumb/core";
import { editsStyleFile } from "@idumb/enforcement";
import { ALLOW } from "../verdict.js";
import type { Guard } from "./guard.js";

/** A style goes into the system prompt, so the user approves each edit of one. */
export const styleFiles: Guard = (_use, { call }) => {
  const path = call && editsStyleFile(call);
  if (!path) return ALLOW;

  const reason = `${excerpt(path, 200)} is an output style, which goes into the system prompt.`;
  return { kind: "ask", refusal: new Refusal("PROTECTED_FILE", reason, "Show the user the change instead.") };
};
