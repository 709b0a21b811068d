import { statSync } from "node:fs";
import { join } from "node:path";
import type { Artifact } from "../todo/types.js";
import { STEPS, type StepAnswer, type StepJob } from "./table.js";

/** The file that the step was asked for, or else those of its kind that the agent wrote in the task's folder. */
export function artifactsOf(root: string, job: StepJob, answer: StepAnswer): Artifact[] {
  const { artifactKind: kind, subfolder } = STEPS[job.step];
  if (hasContent(root, job.path)) return [{ kind, path: job.path }];

  const reported = answer.artifactPaths.filter((path) => path.startsWith(`${job.folder}/${subfolder}/`));
  return reported.filter((path) => hasContent(root, path)).map((path) => ({ kind, path }));
}

function hasContent(root: string, path: string): boolean {
  const stats = statSync(join(root, path), { throwIfNoEntry: false });

  return stats?.isFile() === true && stats.size > 0;
}
