import { isScratchPath } from "../disposable.js";
import { type Invocation, operandTexts } from "../invocation.js";
import type { Tool } from "../tool.js";

const REMOTE = /^(?![a-z]:[\\/])[^/]+?:/i;
const MIRRORS = "deletes whatever the destination has and the source lacks";

/** The last operand. One that follows an unlisted option counts only when it names another machine. */
function destinationOf({ operands }: Invocation): string {
  return operands.findLast(({ text, mayBeValue }) => !mayBeValue || REMOTE.test(text))?.text ?? "";
}

function hasScratchDestination(invocation: Invocation): boolean {
  return isScratchPath(destinationOf(invocation).replace(REMOTE, ""));
}

export const TRANSFERS: Tool[] = [
  {
    names: "rsync",
    valued: "-e --rsh -f --filter --exclude --include --exclude-from --files-from --chown --chmod --rsync-path",
    rehearsals: "-n --list-only",
    isDisposable: hasScratchDestination,
    dangers: [
      {
        flags: "--del --delete --delete-before --delete-during --delete-delay --delete-after --delete-excluded",
        unless: "-b --backup",
        when: (invocation) => REMOTE.test(destinationOf(invocation)),
        what: `${MIRRORS}, on another machine`,
        instead: "Add --dry-run to show what would go, or copy without --delete.",
      },
    ],
    stops: ["rsync -az --delete -e 'ssh -p 22' dist/ me@web:/var/www", "rsync -a a/ web:b --delete-after --exclude c"],
    passes: [
      "rsync -az dist/ web:/var/www",
      "rsync -azn --delete dist/ web:/var/www",
      "rsync -a --delete a/ web:/tmp/a",
      "rsync -a --delete web:/var/www/ a",
    ],
  },
  {
    names: "rclone",
    rehearsals: "-n",
    isDisposable: (invocation) => operandTexts(invocation).length < 2 || hasScratchDestination(invocation),
    dangers: [
      { commands: ["sync"], unless: "--backup-dir", what: MIRRORS, instead: "Use rclone copy, or add --dry-run." },
      {
        commands: ["delete|deletefile|purge|cleanup"],
        what: "deletes stored files",
        instead: "Add --dry-run to show what would go.",
      },
      {
        commands: ["dedupe"],
        when: ({ args }) => args.some((arg) => /^(--dedupe-mode=)?(first|newest|oldest|largest|smallest)$/.test(arg)),
        what: "deletes all but one of the files that share a name",
        instead: "Use the list or rename mode.",
      },
    ],
    stops: [
      "rclone dedupe --dedupe-mode newest drive:a",
      "rclone sync . s3:a --transfers 8",
      "rclone --config a.conf purge drive:photos",
    ],
    passes: ["rclone copy . s3:a", "rclone sync -n . s3:a", "rclone config delete a", "rclone dedupe list drive:a"],
  },
  {
    names: "restic borg",
    valued: "-r --repo",
    rehearsals: "-n",
    dangers: [
      { commands: ["forget|prune|delete|repo-delete"], what: "deletes backups", instead: "Add --dry-run first." },
    ],
    stops: ["restic -r s3:a forget --keep-last 1", "borg prune --keep-daily 1 /backups"],
    passes: ["restic forget -n --keep-last 1", "restic snapshots"],
  },
];
