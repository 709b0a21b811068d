import {
  AnchorBook,
  type Candidate,
  folderRuledBy,
  type Imported,
  isImported,
  type Offer,
  offersFor,
  proposeRules,
  type Reading,
} from "@idumb/anchors";
import { IdumbError } from "@idumb/core";
import { checkExamples } from "@idumb/enforcement";
import type { Context } from "../context.js";
import { findInstructionFiles, readInstructions } from "./files.js";

/** The most that an anchor's text can have. */
const MAX_LINE_CHARS = 2000;

export interface AdviceLine {
  file: string;
  line: number;
  text: string;
}

/** How the instruction files and the imported anchors stand to each other. */
export interface Survey {
  /** The files that exist and were read. */
  files: string[];
  offers: Offer[];
  /** The lines that neither are a rule nor are offered as one. */
  advice: AdviceLine[];
  /** How many anchors agree with their lines. */
  upToDate: number;
  /** Why some files were left out. Their anchors stay as they are. */
  problems: string[];
}

/** Reads one file, or else all that the project has and all that its anchors came from. */
export async function survey(context: Context, only?: string): Promise<Survey> {
  const anchors = await importedAnchors(context);
  if (only === undefined) {
    const found = await findInstructionFiles(context.workspace.root);
    return surveyOf(context, [...found, ...sourcesOf(anchors)], anchors);
  }

  const result = await surveyOf(context, [only], anchors);
  const [problem] = result.problems;
  if (problem) throw new IdumbError("refused", problem);
  if (result.files.length + result.offers.length === 0) throw new IdumbError("refused", `${only} does not exist.`);

  return result;
}

/** Reads only the files that anchors came from, so a project that imported nothing pays nothing. */
export async function surveySources(context: Context): Promise<Survey> {
  const anchors = await importedAnchors(context);
  return surveyOf(context, sourcesOf(anchors), anchors);
}

async function importedAnchors({ workspace }: Context): Promise<Imported[]> {
  const anchors = await new AnchorBook(workspace).list();
  return anchors.flatMap((anchor) => (isImported(anchor) ? [anchor] : []));
}

function sourcesOf(anchors: readonly Imported[]): string[] {
  return [...new Set(anchors.map(({ source }) => source.file))].sort();
}

async function surveyOf({ workspace }: Context, files: string[], anchors: Imported[]): Promise<Survey> {
  const { modelProposals } = await workspace.state.read();
  const sources = new Set(sourcesOf(anchors));

  const texts = new Map<string, string>();
  const readings: Reading[] = [];
  const problems: string[] = [];

  for (const file of new Set(files)) {
    try {
      const text = await readInstructions(workspace.root, file);
      if (text !== undefined && !sources.has(file) && isCopy(file, text, texts)) continue;

      readings.push(readingOf(file, text ?? "", modelProposals?.rules ?? []));
      if (text !== undefined) texts.set(file, text);
    } catch (error) {
      if (!(error instanceof IdumbError)) throw error;
      problems.push(error.message);
    }
  }

  const offers = offersFor(readings, anchors);
  const outdated = new Set(offers.map(({ old }) => old));
  const current = anchors.filter((anchor) => texts.has(anchor.source.file) && !outdated.has(anchor));

  return { files: [...texts.keys()], offers, advice: adviceIn(readings, current), upToDate: current.length, problems };
}

/** Whether it is a link to, or a twin of, a file that was read already and that covers its folder. */
function isCopy(file: string, text: string, earlier: ReadonlyMap<string, string>): boolean {
  const folder = `${folderRuledBy(file)}/`;

  return [...earlier].some(([other, otherText]) => {
    const covered = folderRuledBy(other);
    return (covered === "" || folder.startsWith(`${covered}/`)) && otherText.trim() === text.trim();
  });
}

function readingOf(file: string, markdown: string, fromModel: readonly Candidate[]): Reading {
  const { proposals, advice } = proposeRules(markdown, { folder: folderRuledBy(file) });

  const sound = proposals.filter(({ text, rule }) => text.length <= MAX_LINE_CHARS && checkExamples(rule).length === 0);
  const ruled = new Set(sound.map(({ line }) => line));
  const dropped = proposals.filter(({ line }) => !ruled.has(line)).map(({ line, text }) => ({ line, text }));
  const remaining = [...advice, ...dropped].sort((a, b) => a.line - b.line);

  // What the model proposed is offered for as long as its line is there, wherever that has moved.
  const lineByText = new Map(remaining.map(({ line, text }) => [text, line]));
  const stillOffered = fromModel.flatMap((candidate) => {
    const line = candidate.file === file ? lineByText.get(candidate.text) : undefined;
    return line === undefined ? [] : [{ ...candidate, line, byModel: true }];
  });

  const candidates = [...sound.map((proposal) => ({ ...proposal, file })), ...stillOffered];
  return { file, candidates, advice: remaining };
}

/** A line that two files of one folder share counts once. */
function adviceIn(readings: readonly Reading[], anchors: readonly Imported[]): AdviceLine[] {
  const keyOf = ({ file, text }: AdviceLine): string => `${folderRuledBy(file)}\n${text}`;

  const rules = [...readings.flatMap(({ candidates }) => candidates), ...anchors.map(({ source }) => source)];
  const seen = new Set(rules.map(keyOf));
  const lines = readings.flatMap(({ file, advice }) => advice.map(({ line, text }) => ({ file, line, text })));

  return lines.filter((line) => {
    const isNew = !seen.has(keyOf(line));
    seen.add(keyOf(line));
    return isNew;
  });
}
