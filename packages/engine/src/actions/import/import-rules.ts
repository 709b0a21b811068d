import { AnchorBook, anchorOf, exchangeImported, type Offer, type Scoped } from "@idumb/anchors";
import { excerpt, IdumbError, plural, Refusal } from "@idumb/core";
import { keepUsersFiles } from "../../checkpoints/users-files.js";
import { isEnforcing } from "../../level.js";
import { asTyped, type Context, type Outcome } from "../context.js";
import { dataOf, describeOffer, listOffers, type OfferData, tallyOf } from "./describe.js";
import { fileInProject, isPersonal } from "./files.js";
import { linesToAskAbout } from "./model-lines.js";
import { type Survey, survey } from "./survey.js";

/** The host's own read-only agent. One of iDumb's would be named in every request of every session. */
const PROPOSER = "explore";

export interface ImportRequest {
  /** As the user typed it. Without it, all of the project's instruction files are read. */
  file?: string | undefined;
  /** Which proposals to accept, by their numbers as typed. Without it, nothing changes unless the user picks. */
  accept?: "all" | string[] | undefined;
  /** Have the user's model look at the lines that stay advice. */
  asksModel?: boolean;
  /** Told why a file was left out, for a caller that does not show the text. */
  onProblem?: ((problem: string) => void) | undefined;
}

export interface ImportOutcome extends Outcome {
  /** What was accepted, or else what is proposed. */
  data: OfferData[];
  isChanged?: boolean;
}

/** Proposes rules from AGENTS.md and CLAUDE.md, and stores those that the user accepts. */
export async function importRules(context: Context, request: ImportRequest): Promise<ImportOutcome> {
  if (context.invokedVia === "tool") {
    throw new Refusal("ANCHOR_DENIED", "Only the user can import rules.", "Ask them to run /idumb:anchor import.");
  }

  const { root } = context.workspace;
  const typed = request.file;
  const file = typed === undefined ? undefined : await fileInProject(root, context.directory ?? process.cwd(), typed);
  const found = await survey(context, file);
  for (const problem of found.problems) request.onProblem?.(problem);

  const chosen = await choose(context, found, request.accept);
  if (chosen.length > 0) return accept(context, found, chosen, request.file, file);

  const outcome = {
    text: listing(context, found, typed).join("\n"),
    data: found.offers.map(dataOf),
    isFinding: found.problems.length > 0,
  };

  const mayAsk = request.asksModel && request.accept === undefined && context.hasAgent?.(PROPOSER);
  if (!mayAsk || (await linesToAskAbout(context, found)).length === 0) return outcome;

  const prompt = "propose rules from the project's instructions";
  return {
    ...outcome,
    delegate: { agent: PROPOSER, description: prompt, prompt, job: { kind: "rules", file, typed } },
  };
}

/** The proposals, and how to accept them. `typed` is the file that the user named, which the numbers depend on. */
export function listing(context: Context, found: Survey, typed: string | undefined): string[] {
  const { files, offers, problems } = found;
  const skipped = problems.map((problem) => `Left out: ${problem}`);

  if (files.length + offers.length === 0) {
    const hint = `No AGENTS.md or CLAUDE.md was found. Name another file: ${asTyped(context, "anchor import <file>")}`;
    return skipped.length > 0 ? skipped : [hint];
  }
  if (offers.length === 0) return [...skipped, tallyOf(found)];

  const name = typed === undefined ? "" : ` ${/^[\w./-]+$/.test(typed) ? typed : `"${typed}"`}`;
  const command = asTyped(context, `anchor import${name}`);

  return [
    ...listOffers(offers),
    "",
    ...skipped,
    tallyOf(found),
    `No proposal takes effect until you accept it. All: ${command} --yes   Some: ${command} --accept <n...>`,
  ];
}

async function choose({ pick }: Context, found: Survey, accept: ImportRequest["accept"]): Promise<Offer[]> {
  const { offers } = found;
  if (accept === "all") return offers;

  let indexes: number[] = [];
  if (accept) indexes = indexesOf(accept, offers.length);
  else if (pick && offers.length > 0) indexes = await pick(tallyOf(found), offers.map(describeOffer));

  return offers.filter((_, index) => indexes.includes(index));
}

function indexesOf(typed: readonly string[], count: number): number[] {
  const words = typed.flatMap((value) => value.split(/[\s,]+/)).filter(Boolean);
  if (words.length === 0) throw new IdumbError("usage", "--accept needs the numbers of some proposals.");

  return words.map((word) => {
    const number = /^\d+$/.test(word) ? Number(word) : 0;
    if (number >= 1 && number <= count) return number - 1;

    const range = count === 0 ? "There are no proposals" : `Give numbers from 1 to ${count}, after any file's name`;
    throw new IdumbError("usage", `No proposal has the number "${excerpt(word, 40)}". ${range}. Nothing was changed.`);
  });
}

async function accept(
  context: Context,
  found: Survey,
  chosen: Offer[],
  typed: string | undefined,
  file: string | undefined,
): Promise<ImportOutcome> {
  await store(context, chosen);

  const counts = Object.entries({ add: "Imported", change: "Changed", remove: "Removed" }).flatMap(([kind, verb]) => {
    const count = chosen.filter((offer) => offer.kind === kind).length;
    return count > 0 ? [`${verb} ${plural(count, "rule")}.`] : [];
  });
  const lines = [counts.join(" "), ...listOffers(chosen, false)];

  const { settings } = context.workspace;
  if (!isEnforcing(settings)) {
    lines.push(`Not enforced: governance.level is ${settings.governance.level}, so a breach is only recorded.`);
  }

  // The rest have new numbers now, so they are shown again.
  const rest = await survey(context, file).catch(() => undefined);
  if (rest && rest.files.length + rest.offers.length > 0) {
    lines.push("", ...(rest.offers.length > 0 ? ["Not accepted:"] : []), ...listing(context, rest, typed));
  }

  const data = found.offers.flatMap((offer, index) => (chosen.includes(offer) ? [dataOf(offer, index)] : []));
  return { text: lines.join("\n"), data, isChanged: true, isFinding: found.problems.length > 0 };
}

async function store(context: Context, chosen: readonly Offer[]): Promise<void> {
  const { workspace, lineage } = context;
  const candidates = chosen.flatMap(({ candidate }) => candidate ?? []);
  const now = new Date();

  const added: Scoped[] = [];
  for (const file of new Set(candidates.map((candidate) => candidate.file))) {
    const scope = (await isPersonal(workspace.root, file)) ? "local" : "project";
    for (const candidate of candidates) if (candidate.file === file) added.push({ ...anchorOf(candidate, now), scope });
  }

  const removed = chosen.flatMap(({ old }) => old ?? []);
  await exchangeImported(workspace, removed, added);

  // The change is stored by now, so a failed precaution must not read as a failed change.
  await keepUsersFiles(context).catch(() => {});
  await new AnchorBook(workspace, lineage).watchProjectFile().catch(() => {});
}
