import { type Candidate, folderRuledBy } from "@idumb/anchors";
import { describeIssue, digest, excerpt, ruleSchema, unknownKeysOf } from "@idumb/core";
import { checkExamples } from "@idumb/enforcement";
import * as z from "zod";
import type { Context } from "../context.js";
import type { AdviceLine, Survey } from "./survey.js";

/** One run sends the model this much text. The next run goes on with the rest. */
const MAX_CHARS = 24_000;
const MAX_LINE_CHARS = 1000;
const MAX_PROPOSALS = 200;

const proposalSchema = z.object({ file: z.string().optional(), line: z.coerce.number(), rule: ruleSchema });

/** The lines that stay advice, and that the model has not been asked about before. */
export async function linesToAskAbout({ workspace }: Context, { advice }: Survey): Promise<AdviceLine[]> {
  const asked = new Set((await workspace.state.read()).modelProposals?.asked);
  const fresh = advice.filter((line) => line.text.length <= MAX_LINE_CHARS && !asked.has(keyOf(line)));

  let chars = 0;
  return fresh.filter(({ file, text }) => {
    chars += file.length + text.length;
    return chars <= MAX_CHARS;
  });
}

/** Keeps the model's proposals until the user decides, and notes the lines that it need not be asked about again. */
export async function keepProposals({ workspace }: Context, asked: AdviceLine[], rules: Candidate[]): Promise<void> {
  const lines = new Set(rules.map(keyOf));

  await workspace.state.update((state) => {
    const earlier = state.modelProposals ?? { asked: [], rules: [] };
    const modelProposals = {
      asked: [...new Set([...earlier.asked, ...asked.map(keyOf)])],
      rules: [
        ...earlier.rules.filter((old) => !lines.has(keyOf(old))),
        ...rules.map(({ file, line, text, rule }) => ({ file, line, text, rule })),
      ],
    };
    return { ...state, modelProposals };
  });
}

/** Sorts what the model returned into the proposals that hold up, and what is wrong with the others. */
export function checkProposals(given: unknown, lines: readonly AdviceLine[]): { sound: Candidate[]; faults: string[] } {
  if (!Array.isArray(given)) return { sound: [], faults: ["It must be an array, and [] if you propose nothing."] };
  if (given.length > MAX_PROPOSALS) return { sound: [], faults: [`It can have at most ${MAX_PROPOSALS} entries.`] };

  const sound: Candidate[] = [];
  const faults: string[] = [];

  for (const [index, entry] of given.entries()) {
    const checked = checkProposal(entry, lines);
    if (typeof checked === "string") faults.push(`Entry ${index + 1}: ${excerpt(checked, 400)}`);
    else sound.push(checked);
  }
  return { sound, faults };
}

/** Gives the candidate, or why there is none. */
function checkProposal(entry: unknown, lines: readonly AdviceLine[]): Candidate | string {
  const parsed = proposalSchema.safeParse(entry);
  if (!parsed.success) return describeIssue(parsed.error);
  const { file, line, rule: proposed } = parsed.data;

  const [source, rival] = lines.filter((one) => one.line === line && (file === undefined || one.file === file));
  if (!source || rival) return "Its file and line are not those of one of the lines that you were given.";

  const unknown = unknownKeysOf(proposed);
  if (unknown.length > 0) return `A rule has no key "${unknown[0]}".`;
  if (!proposed.stops?.length || !proposed.allows?.length) return 'It needs examples in both "stops" and "allows".';

  // Where a rule holds follows from its file, whatever the model says.
  const { under: _, ...anywhere } = proposed;
  const folder = folderRuledBy(source.file);
  const rule = folder ? { ...anywhere, under: folder } : anywhere;

  const [failure] = checkExamples(rule);
  return failure ?? { ...source, rule, byModel: true };
}

function keyOf({ file, text }: AdviceLine): string {
  return digest(`${file}\n${text}`, 12);
}
