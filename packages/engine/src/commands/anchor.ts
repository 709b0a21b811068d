import { ANCHOR_TYPES, type AnchorType, IdumbError, PRIORITIES, type Priority } from "@idumb/core";
import { confirmAnchor, listAnchors, pinAnchor, removeAnchor } from "../actions/anchors.js";
import { anchorImport } from "./anchor-import.js";
import { assertSound, RULE_OPTIONS, ruleFrom } from "./rule-options.js";
import type { Argument, Group } from "./spec.js";

const id: Argument = { name: "id", help: "The anchor's id, from the list", fits: /^(a_\w+|(?=.*\d)[\w-]+)$/i };

/** As in "Never run npm install --global". */
const TAKES_GLOBAL = /^(config|install|uninstall|i|add|use|pass|with|without)$/i;

export const anchorGroup: Group = {
  name: "anchor",
  help: "Pin a rule that survives compaction; list, remove or confirm anchors",
  slash: true,
  commands: [
    {
      name: "anchor add",
      help: "Pin text for every request of every agent",
      fallback: "text",
      args: [{ name: "text", help: "What to pin, at most 2,000 characters", text: true }],
      options: [
        { name: "priority", value: "level", choices: PRIORITIES, help: "Default: critical, which is never cut" },
        { name: "type", value: "type", choices: ANCHOR_TYPES, help: "Default: rule" },
        { name: "reason", value: "text", help: "Why a focus is kept in view" },
        { name: "topic", value: "name", help: "Replaces the earlier anchor of this topic" },
        ...RULE_OPTIONS,
        { name: "global", help: "For you alone, in every project", isTextAfter: TAKES_GLOBAL },
        { name: "local", help: "For you alone, not shared through git" },
        { name: "session", help: "For this session and its subagents", only: "slash" },
      ],
      run(input, context) {
        const [reach, other] = (["global", "local", "session"] as const).filter((name) => input.has(name));
        if (other) throw new IdumbError("usage", `Give --${reach} or --${other}, not both.`);

        const rule = ruleFrom(input);
        if (rule) assertSound(rule, input, context);

        return pinAnchor(context, {
          text: input.text("text") ?? "",
          ...(reach === "global" ? { isGlobal: true } : { scope: reach }),
          priority: input.text<Priority>("priority"),
          type: input.text<AnchorType>("type"),
          reason: input.text("reason"),
          topic: input.text("topic"),
          rules: rule && [rule],
        });
      },
    },
    anchorImport,
    { name: "anchor list", help: "List the anchors", fallback: "empty", run: (_, context) => listAnchors(context) },
    {
      name: "anchor remove",
      help: "Unpin an anchor",
      args: [id],
      run: (input, context) => removeAnchor(context, input.text("id") ?? ""),
    },
    {
      name: "anchor confirm",
      help: "Say that a stale anchor still holds",
      args: [id],
      run: (input, context) => confirmAnchor(context, input.text("id") ?? ""),
    },
  ],
};
