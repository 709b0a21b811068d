import { join, relative } from "node:path";
import { folderRuledBy, type Listed } from "@idumb/anchors";
import { readInstructions } from "../actions/import/files.js";
import type { Runtime } from "../runtime.js";

/** Leaves out each imported rule whose line the host sends by itself: in the rule's file, or in a twin of that. */
export async function notSentByHost(runtime: Runtime, anchors: readonly Listed[]): Promise<Listed[]> {
  const files = new Set(anchors.flatMap(({ source }) => source?.file ?? []));
  const sentInstead = new Map<string, string | undefined>();
  for (const file of files) sentInstead.set(file, await textSentInsteadOf(runtime, file));

  return anchors.filter(({ source }) => {
    if (!source) return true;

    const text = sentInstead.get(source.file);
    return text !== undefined && !text.includes(unwrapped(source.text));
  });
}

/** What the host sends for the file's folder, or undefined when it sends that very file. */
async function textSentInsteadOf({ host, workspace: { root } }: Runtime, file: string): Promise<string | undefined> {
  const sent = host.instructionFiles?.(join(root, folderRuledBy(file))) ?? [];
  if (sent.includes(join(root, file))) return undefined;

  const texts = sent.map((path) => readInstructions(root, relative(root, path)).catch(() => undefined));
  return unwrapped((await Promise.all(texts)).join(" "));
}

function unwrapped(text: string): string {
  return text.replace(/\s+/g, " ");
}
