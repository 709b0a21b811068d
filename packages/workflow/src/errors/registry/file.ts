import { describeIssue, excerpt, IdumbError, messageOf } from "@idumb/core";
import * as z from "zod";
import { MAX_BYTES } from "../../board/files.js";
import { JsonText, layoutOf } from "../../board/json-text.js";
import { countOf } from "./book.js";
import { ERRORS_PATH, type ErrorBook, type Tracked } from "./types.js";

const VERSION = 1;
const EMPTY = `{\n  "_schema_version": "${VERSION}.0",\n  "last_updated": null,\n  "error_count": 0,\n  "errors": []\n}\n`;

const optional = <T>(schema: z.ZodType<T>) => schema.nullish().transform((value) => value ?? undefined);
const text = z.union([z.string(), z.number()]).transform(String);
const textOrEmpty = optional(text).transform((value) => value ?? "");
const word = z.string().trim().toLowerCase();
const position = optional(z.coerce.number().int().min(0)).transform((value) => value ?? 0);
const task = optional(
  text.transform((value) => (/^\s*#?\d{1,15}\s*$/.test(value) ? Number(value.replace("#", "")) : value)),
);

const errorSchema = z.looseObject({
  id: text,
  file: z.string(),
  line: position,
  column: position,
  message: z.string(),
  severity: word.pipe(z.enum(["error", "warning"])).default("error"),
  status: word.pipe(z.enum(["active", "resolved", "blocked", "deferred"])).default("active"),
  first_seen: textOrEmpty,
  last_seen: textOrEmpty,
  error_code: optional(text).optional(),
  checker: optional(text).optional(),
  test: optional(text).optional(),
  command_id: optional(text).optional(),
  category: optional(text).optional(),
  related_task: task.optional(),
  notes: optional(z.union([z.string(), z.array(z.string())])).optional(),
});

const groupSchema = z.looseObject({
  group_id: text,
  root_cause: textOrEmpty,
  error_ids: z.array(text),
  fix_priority: textOrEmpty.pipe(word),
  estimated_effort: textOrEmpty,
  fix_approach: optional(text).optional(),
  related_task: task.optional(),
});

const fileSchema = z.object({
  last_updated: optional(text).optional(),
  errors: z.array(errorSchema),
  error_groups: optional(z.array(groupSchema)).optional(),
  _tracking: z
    .looseObject({
      next_error: z.coerce.number().int().min(1).default(1),
      next_group: z.coerce.number().int().min(1).default(1),
      groups: z
        .record(z.string(), z.looseObject({ cause: z.string(), written: z.record(z.string(), z.string()).optional() }))
        .default(() => ({})),
      marks: z.record(z.string(), z.enum(["blocked", "deferred"])).default(() => ({})),
    })
    .prefault({}),
});

function unusable(cause: string, remedy = "Mend it, or move it away so that a new one is made."): IdumbError {
  return new IdumbError("storage", `${ERRORS_PATH} ${cause}, so it was left as it is. ${remedy}`);
}

function recognise(json: string): object {
  let data: Record<string, unknown> | null;
  try {
    data = JSON.parse(json.replace(/^\uFEFF/, ""));
  } catch (error) {
    throw unusable(
      /^<{7} /m.test(json) ? "has a merge conflict" : `is not valid JSON (${excerpt(messageOf(error), 160)})`,
    );
  }
  const version = String(data?._schema_version);
  if (Number.parseInt(version, 10) > VERSION) {
    throw unusable(`is of a newer version (${excerpt(version, 20)})`, "Update iDumb.");
  }
  if (!data || !Array.isArray(data.errors) || !("error_groups" in data || "error_count" in data)) {
    throw unusable("is not a build-error registry: that has a list of errors, with error_count or error_groups");
  }
  return data;
}

/** The first number after all of these ids, which must differ. */
function nextNumber(ids: string[], stored: number): number {
  const seen = new Set<string>();
  let next = stored;
  for (const id of ids) {
    if (seen.has(id)) throw unusable(`has the id "${excerpt(id, 60)}" twice`);
    seen.add(id);
    next = Math.max(next, Number(/\d{1,15}$/.exec(id)?.[0] ?? 0) + 1);
  }
  return next;
}

export function parseFile(json: string = EMPTY): Tracked {
  const parsed = fileSchema.safeParse(recognise(json));
  if (!parsed.success) {
    throw unusable(`does not fit the registry's format (${excerpt(describeIssue(parsed.error), 200)})`);
  }
  const { last_updated, errors, error_groups = [], _tracking: tracking } = parsed.data;
  tracking.next_error = nextNumber(
    errors.map(({ id }) => id),
    tracking.next_error,
  );
  tracking.next_group = nextNumber(
    error_groups.map(({ group_id }) => group_id),
    tracking.next_group,
  );
  const book: ErrorBook = { error_count: countOf(errors), errors, error_groups };
  if (last_updated !== undefined) book.last_updated = last_updated;
  return { book, tracking };
}

/** Keeps the layout and the other keys of the earlier text. */
export function formatFile({ book, tracking }: Tracked, earlier: string = EMPTY): string {
  const json = new JsonText(earlier, layoutOf(earlier), 0);
  if (!json.member("_schema_version")) json.set("_schema_version", `${VERSION}.0`);
  for (const [key, value] of Object.entries({ ...book, _tracking: tracking })) json.set(key, value);
  const result = json.toString();
  if (Buffer.byteLength(result) > MAX_BYTES) {
    throw unusable(`would grow past ${MAX_BYTES / 1024 ** 2} MB`, "Narrow errors.command to a part of the project.");
  }
  return result;
}
