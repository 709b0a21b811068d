import type { KeptCommit, ToolUse } from "@idumb/core";
import type { Act, Call, Place } from "../gate/call.js";

/** What a call would take away. Whether that matters, and to whom, is for the safety net to weigh. */
export type Loss =
  /**
   * The uncommitted content of these files, links and whole folders would be gone. The paths are absolute, with the
   * links among their parents resolved, and need not exist. `replaces` puts other content in a file's place, as `>`
   * does. `discards` is all else, such as `rm` or `git restore`. A git command also takes the staged
   * versions, unless it `sparesIndex`. A loss `isDoubtful` if it takes something to go wrong, as when an earlier
   * `git stash` fails. That is worth a copy, and no question.
   */
  | { kind: "files"; how: "discards" | "replaces"; paths: string[]; sparesIndex?: boolean; isDoubtful?: boolean }
  /** Files would be removed, and nothing tells which. `why` is a clause: "$DIR is not known". */
  | { kind: "unknown-files"; why: string }
  | { kind: "commits"; commits: KeptCommit[] }
  /**
   * No copy could undo it. `what` follows the command in a sentence: "deletes a remote branch".
   * `instead` is a whole sentence that names a safer way.
   */
  | { kind: "irreversible"; what: string; instead?: string | undefined }
  /** `how` names the option or the variable. */
  | { kind: "skips-hooks"; how: string }
  /** Nobody can permit it. `what` follows the command in a sentence: "wipes the home folder". */
  | { kind: "ruin"; what: string };

/** One step of a call, with all that a finder may know of it. */
export interface Suspect {
  act: Act;
  call: Call;
  use: ToolUse;
  place: Place;
}

/**
 * Says what one step would lose. It may read the disk and ask git, and changes nothing. It is asked of every step that
 * is no plain read, so it answers for a step that is not its business before it does any of that.
 */
export type LossFinder = (suspect: Suspect) => Loss[] | Promise<Loss[]>;
