import { isJsonObject } from "@idumb/core";
import * as z from "zod";

export interface SubagentReturn {
  status: "success" | "failure" | "partial";
  session_id: string;
  summary: string;
  artifacts: { type: string; path: string; summary?: string }[];
  error?: { code: string; message: string };
  next_steps?: string[];
  operation?: string;
  key_findings?: unknown;
  metadata?: Record<string, unknown>;
}

export type Fields = Record<string, unknown>;

const MAX_ITEMS = 1000;
const STATUSES = new Map<string, SubagentReturn["status"]>([
  ["success", "success"],
  ["completed", "success"],
  ["failure", "failure"],
  ["failed", "failure"],
  ["blocked", "failure"],
  ["partial", "partial"],
]);

const TEXT = "must be a non-empty string";
const words = z.string(TEXT).regex(/\S/, TEXT);
const artifact = z.looseObject(
  { type: words, path: words, summary: words.optional().catch(undefined) },
  'must be {"type", "path"}',
);
const schema = z.looseObject({
  status: z.enum(["success", "failure", "partial"], 'must be "success", "failure" or "partial"'),
  session_id: z.string(),
  summary: words,
  artifacts: z.array(artifact, "must be a list, [] if there are none"),
  error: z.looseObject({ code: words, message: words }, 'must be {"code", "message"}').optional(),
  next_steps: z.array(words, "must be a list of strings").optional(),
  operation: z.string("must be a string").optional(),
  metadata: z.record(z.string(), z.unknown(), "must be an object").optional(),
});

export function sessionIdOf({ session_id, metadata }: Fields): unknown {
  return session_id ?? (isJsonObject(metadata) ? metadata.session_id : undefined);
}

export function statusOf(fields: Fields): SubagentReturn["status"] | undefined {
  return STATUSES.get(statusWord(fields));
}

function statusWord({ status }: Fields): string {
  return typeof status === "string" ? status.trim().toLowerCase() : "";
}

/** Reads either dialect. The id is set to `id`, not compared with it. */
export function readReturn(fields: Fields, id: string): { value?: SubagentReturn; faults: string[] } {
  const draft = normalise(fields, id);
  for (const key of ["artifacts", "next_steps"]) {
    const list = draft[key];
    if (Array.isArray(list) && list.length > MAX_ITEMS) {
      return { faults: [`${key} must have at most ${MAX_ITEMS} entries.`] };
    }
  }
  const parsed = schema.safeParse(draft);
  const faults = (parsed.error?.issues ?? []).map(
    ({ path, message }) => `${path.join(".").replace(/\.(\d+)/g, "[$1]")} ${message}.`,
  );
  if (draft.status === "failure") {
    const steps = draft.next_steps ?? [];
    if (!draft.error) faults.push('error is required on failure: {"code", "message"}.');
    if (Array.isArray(steps) && steps.length === 0) faults.push("next_steps is required on failure.");
  }
  return { value: parsed.data, faults };
}

function normalise(fields: Fields, id: string): Fields {
  // Models write null or "" for an optional field that they have no use for.
  const draft = Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null && value !== ""));
  draft.status = statusOf(fields);
  draft.session_id = id;
  if (isJsonObject(draft.error) && !Object.values(draft.error).some(Boolean)) delete draft.error;
  const first: unknown = Array.isArray(draft.errors) ? draft.errors[0] : undefined;
  if (isJsonObject(first)) {
    draft.error ??= { code: first.code ?? first.type, message: first.message };
    if (first.recommendation && typeof first.recommendation === "string") draft.next_steps ??= first.recommendation;
  }
  if (typeof draft.next_steps === "string") draft.next_steps = [draft.next_steps];
  const metadata = draft.metadata ?? {};
  if (statusWord(fields) === "blocked" && isJsonObject(metadata)) draft.metadata = { ...metadata, blocked: true };
  return draft;
}
