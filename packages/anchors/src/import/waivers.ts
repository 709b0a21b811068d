import type { Rule } from "@idumb/core";
import type { Block, Lead } from "./blocks.js";
import { GIT_SUBJECTS, prefixesClash } from "./commit-prefixes.js";
import { pattern, spansIn, wordingOf } from "./sentences.js";
import { commandGlob, isCommand } from "./spans.js";

const SOME_CHANGES = pattern`\b(?:docs?|documentation|markdown|comments?)[ -]only\b|\b(?:trivial|typos?)\b
  |\b(?:small|minor|tiny) (?:\w+ )?(?:changes|fixes|edits)\b|\bonly (?:\w+ ){1,2}(?:docs|documentation|markdown|comments)\b`;
const NO_NEED = /\bskip|\b(?:no|not) (?:need|require|necessary)|\bunnecessary|\bexempt|\boptional/;
const CHECKS = /\b(?:test|check|lint|build|these|this|them)/;
const INSISTS = /\b(?:even|never|including|not skip|no exceptions?)\b/;
const TO_TRUNK = /\b(?:can|may|fine|ok|okay|allowed)\b/;
const TRUNK = /\b(?:straight|direct|directly) (?:\w+ )?(?:to|on) `?(?:main|master)\b/;
const ALTERNATIVE = /^\W*(?:or|alternatively)\b/i;
const ALL_IN_ONE = /` (?:runs|does|covers) all (?:of )?(?:the above|these|them)\b/;
const OR_COMMAND = /\bor `([^`]{1,200})`/g;
const FIXES = /(?::|-| --| -- --)fix$/;
const MOST_WAIVED = 100;

/** What a file takes back, on any line, of the rules that would hold for every commit. */
export class Waivers {
  private readonly commands: string[] = [];
  private readonly sectionsWithChoice = new Set<Lead | undefined>();
  private readonly sectionsWithShortcut = new Set<Lead | undefined>();
  private readonly required: Set<string>;
  private readonly hasTwoPrefixes: boolean;
  private waivesAllChecks = false;
  private opensTrunk = false;

  constructor(blocks: readonly Block[], rules: readonly Rule[]) {
    this.required = new Set(rules.flatMap((rule) => rule.require ?? []));
    this.hasTwoPrefixes = prefixesClash(rules.flatMap((rule) => rule.commitMessage ?? []));

    for (const block of blocks) {
      if (block.kind === "prose") {
        this.readExemptions(block.text);
        this.readOtherWays(block);
      }
      if (block.kind === "code" && ALTERNATIVE.test(block.leads.at(-1)?.text ?? ""))
        this.sectionsWithChoice.add(sectionOf(block));
    }
  }

  private readOtherWays(block: Block): void {
    const { text } = block;

    if (/\bbefore\b/i.test(text)) this.waive([...text.matchAll(OR_COMMAND)].map((match) => match[1] ?? ""));
    else if (ALL_IN_ONE.test(text)) this.sectionsWithShortcut.add(sectionOf(block));
  }

  private readExemptions(line: string): void {
    if (!SOME_CHANGES.test(line.toLowerCase())) return;

    const wording = wordingOf(line);
    const text = wording.clauses.flatMap((clause) => [clause.text, ...clause.asides]).join(" ");
    if (TO_TRUNK.test(text) && TRUNK.test(line)) this.opensTrunk = true;
    if (!NO_NEED.test(text) || INSISTS.test(text)) return;

    const named = spansIn(text, wording).filter(isCommand);
    if (named.length === 0 && CHECKS.test(text)) this.waivesAllChecks = true;
    this.waive(named);
  }

  private waive(commands: readonly string[]): void {
    if (this.commands.length < MOST_WAIVED) this.commands.push(...commands.map(commandGlob));
  }

  /** Does the file let some commits go without this rule of `block`? */
  lift(rule: Rule, block: Block): boolean {
    if (rule.commitMessage) return this.hasTwoPrefixes && rule.commitMessage.includes(GIT_SUBJECTS);

    const [check] = rule.require ?? [];
    if (!check) return this.opensTrunk && guardsTrunk(rule);

    // Beside `lint`, `lint:fix` is what to run when it fails.
    const isRemedy = FIXES.test(check) && this.required.has(check.replace(FIXES, ""));
    const section = sectionOf(block);
    const isOneWay =
      this.sectionsWithShortcut.has(section) || (block.kind === "code" && this.sectionsWithChoice.has(section));
    const isWaived = this.waivesAllChecks || this.commands.some((command) => `${check} `.startsWith(`${command} `));
    return isRemedy || isOneWay || isWaived;
  }
}

function sectionOf({ leads }: Block): Lead | undefined {
  return leads.findLast((lead) => lead.isHeading);
}

function guardsTrunk({ denyCommands = [], onBranch }: Rule): boolean {
  return denyCommands.some((glob) => (onBranch ? glob === "git commit" : /^git push \* (?:main|master)$/.test(glob)));
}
