import type { Offer } from "@idumb/anchors";
import { excerpt } from "@idumb/core";
import type { Context } from "../context.js";
import { surveySources } from "./survey.js";

/** An imported rule that no longer agrees with its file. It is enforced until the user accepts the change. */
export interface Drift {
  id: string;
  file: string;
  line: number;
  message: string;
}

export async function importDrift(context: Context): Promise<{ drifted: Drift[]; problems: string[] }> {
  const { files, offers, problems } = await surveySources(context);

  const drifted = offers.flatMap((offer): Drift[] => {
    if (!offer.old) return [];

    const { file, line, text } = offer.old.source;
    const message = `${file}:${line} ("${excerpt(text, 60)}") ${whatHappened(offer, files.includes(file))}.`;
    return [{ id: offer.old.id, file, line, message }];
  });

  return { drifted, problems };
}

function whatHappened({ candidate, old }: Offer, isFileThere: boolean): string {
  if (!isFileThere) return "was removed with its file";
  if (!candidate) return "was removed, or edited so that it gives no rule";

  return candidate.text === old?.source.text ? "now gives another rule" : "was edited";
}
