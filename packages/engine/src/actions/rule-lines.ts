import { type Anchor, type Rule, rulesOf, unknownKeysOf } from "@idumb/core";

/** What an anchor enforces, in words. Each rule has its lines, with its conditions indented below them. */
export function ruleLinesOf(anchor: Anchor): string[] {
  const unknownKeys = (anchor.rules ?? []).map(unknownKeysOf).filter((keys) => keys.length > 0);
  const notEnforced = unknownKeys.map((keys) => `Not enforced: a rule with the unknown key ${keys.join(", ")}`);

  return [...rulesOf(anchor).flatMap(linesOfRule), ...notEnforced];
}

function linesOfRule(rule: Rule): string[] {
  const files = rule.in ? ` in ${rule.in.join(", ")}` : "";

  const kinds = [
    line("Commands denied", rule.denyCommands),
    line("Commands that ask you", rule.askCommands),
    line("Paths denied", rule.denyPaths),
    line("Paths that ask you", rule.askPaths),
    line("Reads denied", rule.denyReads),
    line(`Content denied${files}`, rule.denyContent),
    rule.before ? line(`Must pass before ${rule.before.join(", ")}`, rule.require) : [],
    line("Commit subjects must match", rule.commitMessage),
  ];
  const conditions = [
    line("Only on branch", rule.onBranch),
    line("Only under", rule.under),
    line("Except", rule.except),
    line("Use instead", rule.instead),
    line("Stops", rule.stops),
    line("Allows", rule.allows),
  ];

  return [...kinds.flat(), ...conditions.flat().map((condition) => `  ${condition}`)];
}

function line(label: string, value: string | string[] = []): string[] {
  const values = [value].flat().filter(Boolean);

  return values.length > 0 ? [`${label}: ${values.join(", ")}`] : [];
}
