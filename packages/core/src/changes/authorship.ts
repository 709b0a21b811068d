// "Whose change is it?", for one file over a whole session. Its content is followed back, call by call.

import { ABSENT } from "./fingerprint.js";
import type { RecordedCall, RecordedChange } from "./session-record.js";

/** A file's content at some moment. */
export interface Version {
  path: string;
  fingerprint: string;
}

interface Step {
  change: RecordedChange;
  /** The place of its call in the session. */
  index: number;
}

export class Authorship {
  private readonly stepsByPath = new Map<string, Step[]>();

  constructor(private readonly calls: readonly RecordedCall[]) {
    for (const [index, { files }] of calls.entries()) {
      for (const change of files) {
        const steps = this.stepsByPath.get(change.path) ?? [];
        steps.push({ change, index });
        this.stepsByPath.set(change.path, steps);
      }
    }
  }

  hasChanged(path: string): boolean {
    return this.stepsByPath.has(path);
  }

  /**
   * The earlier versions from which agents alone made this one, newest first. It is all theirs if one of them is
   * committed. `isTheirs` says that this is known already, as it is for a file that they created.
   * With `sinceWhole`, a text that an agent wrote in full counts as created.
   */
  trace(version: Version, { sinceWhole = false } = {}): { isTheirs: boolean; ancestors: Version[] } {
    const ancestors: Version[] = [];

    let step = this.stepTo(version, this.calls.length);
    while (step) {
      const { change, index } = step;
      const source = this.sourceOf(step);
      const isStart = !source || source.wasDirty === false || (sinceWhole && change.isWhole);
      if (isStart) return { isTheirs: true, ancestors };

      const ancestor = { path: source.path, fingerprint: source.before };
      ancestors.push(ancestor);
      step = this.stepTo(ancestor, index);
    }
    return { isTheirs: false, ancestors };
  }

  /** A change that nothing ties to its call is passed over, so content that only such a change explains has no past. */
  private stepTo({ path, fingerprint }: Version, beforeIndex: number): Step | undefined {
    const steps = this.stepsByPath.get(path) ?? [];

    return steps.findLast(
      ({ change, index }) => index < beforeIndex && change.isCertain && change.after === fingerprint,
    );
  }

  /**
   * The change whose earlier content a step built on, or undefined if it made a new file. Renaming the user's file
   * does not make it the agent's, even if the same call edits it.
   */
  private sourceOf({ change, index }: Step): RecordedChange | undefined {
    const files = this.calls[index]?.files ?? [];
    const removed = files.filter(({ after }) => after === ABSENT);

    const same = removed.find(({ before }) => before === change.after);
    if (same) return same;
    if (change.before !== ABSENT) return change;

    const contents = new Set(files.map(({ after }) => after));
    return removed.find(({ before, wasDirty }) => wasDirty !== false && !contents.has(before));
  }
}
