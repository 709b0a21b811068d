import type { Refusal } from "@idumb/core";

/** What the model reads as the result of a refused call. */
export function refusalText({ refusal, notes = [] }: { refusal: Refusal; notes?: string[] | undefined }): string {
  return [refusal.message, ...notes].join("\n\n");
}
