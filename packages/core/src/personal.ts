import { homedir } from "node:os";
import { isAbsolute, join, sep } from "node:path";
import { IdumbError, messageOf } from "./errors.js";
import { type AnchorsFile, anchorSchema, anchorsFileSchema } from "./schemas/anchor.js";
import type { Format } from "./storage/document.js";
import { Storage, type Store } from "./storage/index.js";

const ANCHORS = "anchors.json";

export const ANCHORS_FORMAT: Format<AnchorsFile> = {
  version: 1,
  schema: anchorsFileSchema,
  empty: () => ({ anchors: [] }),
  migrate: (unversioned) => unversioned,
  handEdited: { key: "anchors", record: anchorSchema },
};

/** The folder of what holds for this person in every project. The XDG rules say to ignore a relative variable. */
export function personalFolder(): string {
  const configured = process.env.XDG_CONFIG_HOME ?? "";

  return join(isAbsolute(configured) ? configured : join(homedir(), ".config"), "idumb");
}

/** The `--global` anchors. A file that cannot be read is reported and counts as empty, or it would stop every project. */
export function openGlobalAnchors(onProblem: (message: string) => void): Store<AnchorsFile> {
  const folder = personalFolder();

  // The store calls its file by the bare name, which a user would take for the project's.
  const located = (message: string): string => (message.startsWith(ANCHORS) ? `${folder}${sep}${message}` : message);
  const storage = new Storage(folder, { onRecovery: (message) => onProblem(located(message)) });
  const store = storage.store(ANCHORS, ANCHORS_FORMAT);
  let lastFailure: string | undefined;

  return {
    read: () =>
      store.read().catch((error: unknown) => {
        const failure = `Your global anchors are not in force: ${located(messageOf(error))}`;
        if (failure !== lastFailure) onProblem(failure);
        lastFailure = failure;

        return ANCHORS_FORMAT.empty();
      }),

    update: (change) =>
      store.update(change).catch((error: unknown) => {
        throw error instanceof IdumbError ? new IdumbError(error.kind, located(error.message)) : error;
      }),
  };
}
