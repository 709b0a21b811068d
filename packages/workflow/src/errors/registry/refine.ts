import { excerpt } from "@idumb/core";
import * as z from "zod";
import type { ErrorBook, Tracked } from "./types.js";

const MAX_FAULTS = 20;

const prose = (max: number) =>
  z.string("must be text").trim().min(1, "must not be empty").max(max, `must have at most ${max} characters`);
const line = (max: number) => prose(max).transform((text) => excerpt(text, max));
const PRIORITY = "must be high, medium or low";

function parse(book: ErrorBook, refinements: unknown) {
  const known = new Set(book.error_groups.map(({ group_id }) => group_id));
  const seen = new Set<string>();
  const groupId = z
    .string("must be text")
    .trim()
    .superRefine((id, context) => {
      if (!known.has(id))
        context.addIssue(`"${excerpt(id, 40)}" is no group; use ${excerpt([...known].join(", "), 200) || "none"}`);
      else if (seen.has(id)) context.addIssue(`${id} is listed twice`);
      seen.add(id);
    });
  const refinement = z.object(
    {
      group_id: groupId,
      root_cause: line(300),
      fix_approach: prose(2000),
      fix_priority: z
        .string(PRIORITY)
        .trim()
        .toLowerCase()
        .pipe(z.enum(["high", "medium", "low"], PRIORITY))
        .nullish(),
      estimated_effort: line(60).nullish(),
    },
    "must be an object",
  );
  return z.array(refinement, "must be a list of {group_id, root_cause, fix_approach}").safeParse(refinements);
}

function faultsOf(error: z.ZodError | undefined): string[] {
  return (error?.issues ?? []).slice(0, MAX_FAULTS).map(({ path, message }) => {
    const place = path.map((step) => (typeof step === "number" ? `[${step}]` : `.${String(step)}`)).join("");
    return `refinements${place}: ${message}`;
  });
}

/** What is wrong with a model's list, each fault with its place. Empty if it can be stored. */
export function checkRefinements(book: ErrorBook, refinements: unknown): string[] {
  return faultsOf(parse(book, refinements).error);
}

/** Changes the draft only if there are no faults to return. */
export function applyRefinements({ book }: Tracked, refinements: unknown): string[] {
  const { data = [], error } = parse(book, refinements);
  const byId = new Map(data.map((refinement) => [refinement.group_id, refinement]));
  for (const group of book.error_groups) {
    const fields = Object.entries(byId.get(group.group_id) ?? {}).filter(([, value]) => value);
    Object.assign(group, Object.fromEntries(fields));
  }
  return faultsOf(error);
}
