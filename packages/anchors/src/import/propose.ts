import type { Rule } from "@idumb/core";
import { type Block, blocksOf } from "./blocks.js";
import { commitRulesOf, commitTypesIn, templateRulesOf } from "./commit-messages.js";
import { type Context, Contexts } from "./context.js";
import { readCode, readRow } from "./examples.js";
import { inFolder } from "./folders.js";
import { banOnGeneratedIn, generatedRulesOf } from "./generated.js";
import { merged } from "./merge.js";
import { Permits } from "./permits.js";
import { type Reading, readProse } from "./prose.js";
import { wordingOf } from "./sentences.js";
import { subjectsShownIn } from "./subjects.js";
import { signOffShownIn } from "./trailers.js";
import { Waivers } from "./waivers.js";

export interface Advice {
  /** Where the paragraph, bullet or row starts, counted from 1. */
  line: number;
  /** As written, with wrapped lines joined and without its bullet. */
  text: string;
}

/** One line can give several proposals. */
export interface Proposal extends Advice {
  rule: Rule;
  /** The heading or sentence that gives a bare line its sense, such as "Never". `${lead}: ${text}` reads alone. */
  lead?: string;
}

export interface ProposedRules {
  proposals: Proposal[];
  /** The lines that give no rule. */
  advice: Advice[];
}

/** Reads an AGENTS.md or CLAUDE.md. `folder` is where it lies, relative to the root and with forward slashes. */
export function proposeRules(markdown: string, { folder = "" }: { folder?: string } = {}): ProposedRules {
  const blocks = blocksOf(markdown);
  const contexts = new Contexts();
  const commitTypes = commitTypesIn(blocks.map((block) => block.text));
  const banOnGenerated = banOnGeneratedIn(blocks);

  const lines = blocks.map((block, index) => {
    const context = contexts.of(block.leads);
    const reading = read(withColon(block, blocks[index + 1]), context, commitTypes);
    if (!context.isNegative) reading.subjects = subjectsShownIn(block, topicOf(block));

    const generated = banOnGenerated && reading.rules.length === 0 ? generatedRulesOf(block) : [];
    if (generated.length === 0) return { block, context, reading };
    return { block, context: { lead: banOnGenerated }, reading: { ...reading, rules: generated, usedLead: true } };
  });
  const permits = new Permits(lines.map(({ reading }) => reading));
  const waivers = new Waivers(
    blocks,
    lines.flatMap(({ reading }) => reading.rules),
  );

  const result: ProposedRules = { proposals: [], advice: [] };
  for (const { block, context, reading } of lines) {
    const { line, text } = block;
    const standing = reading.rules.filter((rule) => !waivers.lift(rule, block));
    const rules = merged(standing.flatMap((rule) => permits.narrow(rule, reading)));
    const lead = reading.usedLead && context.lead ? { lead: context.lead } : {};

    for (const rule of rules) result.proposals.push({ line, text, ...lead, rule: inFolder(rule, folder) });
    if (rules.length === 0 && block.kind !== "code" && !block.isHeading) result.advice.push({ line, text });
  }

  return result;
}

/** "Never commit" over a list of files introduces it, with or without its colon. */
function withColon(block: Block, next: Block | undefined): Block {
  const introduces = next?.leads.at(-1)?.text === block.text && !/[.!:]\**$/.test(block.text);
  return introduces && block.kind === "prose" ? { ...block, text: `${block.text}:` } : block;
}

/** The two nearest headings or labels, in lower case. */
function topicOf({ leads }: Block): string {
  return leads
    .slice(-2)
    .map((lead) => lead.text.slice(-200).toLowerCase())
    .join(" ");
}

function read(block: Block, context: Context, commitTypes: readonly string[]): Reading {
  if (block.kind === "row") return readRow(block, context);

  const topic = topicOf(block);
  const mayRule = !context.isConditional && !context.isNegative;

  if (block.kind === "code") {
    const reading = readCode(block, context);
    if (mayRule && topic.includes("commit")) reading.rules.push(...templateRulesOf(block.text, topic, commitTypes));
    if (mayRule) reading.rules.push(...signOffShownIn(block.text));
    return reading;
  }

  const wording = wordingOf(block.text);
  const reading = readProse(wording, context);
  if (mayRule) reading.rules.push(...commitRulesOf(wording, topic, commitTypes));

  // Under "Testing", a ban on a piece of code is meant for the tests alone.
  if (/\btest/.test(topic)) reading.rules = reading.rules.filter((rule) => !rule.denyContent || rule.in);
  return reading;
}
