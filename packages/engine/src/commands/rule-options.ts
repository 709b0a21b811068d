import { isRecord } from "@idumb/anchors";
import { type AnchorType, IdumbError, type Rule } from "@idumb/core";
import { checkExamples, faultsOf } from "@idumb/enforcement";
import type { Context } from "../actions/context.js";
import { placeOf } from "../guards/facts.js";
import type { Input, Option } from "./spec.js";

interface RuleOption extends Option {
  field: keyof Rule;
}

const glob = { value: "glob", repeats: true };
const example = { value: "example", repeats: true };

/** The options of `anchor add` that make up its rule, each with the field that it fills. */
export const RULE_OPTIONS: readonly RuleOption[] = [
  { name: "deny-command", field: "denyCommands", ...glob, help: "Refuse agents these shell commands" },
  { name: "instead", field: "instead", value: "command", help: "What a refusal tells the agent to use" },
  { name: "ask-command", field: "askCommands", ...glob, help: "Ask you before these shell commands" },
  { name: "deny-path", field: "denyPaths", ...glob, help: "Refuse agents any write to these paths" },
  { name: "ask-path", field: "askPaths", ...glob, help: "Ask you before a write to these paths" },
  { name: "deny-read", field: "denyReads", ...glob, help: "Refuse agents any read of these paths" },
  { name: "deny-content", field: "denyContent", value: "regex", repeats: true, help: "No added line may match" },
  { name: "in", field: "in", ...glob, help: "The files that --deny-content looks at. Default: all" },
  { name: "require", field: "require", ...glob, help: "A command that must have passed since the last change" },
  { name: "before", field: "before", ...glob, help: "The commands that wait for --require" },
  { name: "commit-message", field: "commitMessage", value: "regex", help: "A commit's subject must match" },
  { name: "on-branch", field: "onBranch", ...glob, help: "The rule holds only on these branches" },
  { name: "except", field: "except", ...glob, help: "Paths or commands that the rule leaves alone" },
  { name: "stops", field: "stops", ...example, help: "A command, path or line that the rule must stop" },
  { name: "allows", field: "allows", ...example, help: "A command, path or line that it must let through" },
];

/** The rule that the options describe. Undefined if none of them was given. */
export function ruleFrom(input: Input): Rule | undefined {
  const given = RULE_OPTIONS.filter(({ name }) => input.list(name).length > 0);
  if (given.length === 0) return undefined;

  const fields = given.map(({ name, field, repeats }) => {
    const values = input.list(name);
    if (!repeats && values.length > 1) throw new IdumbError("usage", `Give --${name} only once.`);

    // A forgotten value makes the next option the value, and would leave a rule that never matches.
    const swallowed = values.find((value) => RULE_OPTIONS.some((other) => value === `--${other.name}`));
    if (swallowed) throw new IdumbError("usage", `--${name} needs a value before ${swallowed}.`);

    return [field, repeats ? values : values[0]];
  });

  return Object.fromEntries(fields);
}

/** Throws for a rule that makes no sense, or that fails one of its own examples. */
export function assertSound(rule: Rule, input: Input, { workspace, invokedVia }: Context): void {
  const type = input.text<AnchorType>("type") ?? "rule";
  if (isRecord({ type })) throw new IdumbError("usage", `An anchor of type ${type} is a record, and enforces nothing.`);

  const faults = faultsOf(rule, optionFor);
  const hint = invokedVia === "slash" ? " If an option is meant as part of the text, put all the text in quotes." : "";
  if (faults.length > 0) throw new IdumbError("usage", [...faults, `Nothing was pinned.${hint}`].join("\n"));

  const failures = checkExamples(rule, placeOf(workspace.root, workspace.root));
  if (failures.length > 0) throw new IdumbError("refused", [...failures, "Nothing was pinned."].join("\n"));
}

function optionFor(field: keyof Rule): string {
  return `--${RULE_OPTIONS.find((option) => option.field === field)?.name ?? field}`;
}
