// Which files a precaution keeps. It runs before every script, so it goes by names alone and reads nothing.

import { OUTPUT_FILE, OUTPUT_FOLDER, PERSONAL_FILE, TOOL_FILE, TOOL_FOLDER } from "./weigh/names.js";
import { isIrreplaceable } from "./weigh/worth.js";

/** SQLite removes these itself when it closes a database. */
const DATABASE_JOURNAL = /-(wal|shm|journal)$/;

/** Only a tool writes such a file. Paths here count from the project's root, and a folder's ends in `/`. */
export function isToolMade(path: string): boolean {
  const { name, folders } = partsOf(path);

  return TOOL_FILE.test(name) || DATABASE_JOURNAL.test(name) || folders.some((folder) => TOOL_FOLDER.test(folder));
}

/** A build probably made it, though a person may have. */
export function isLikelyOutput(path: string): boolean {
  const { name, folders } = partsOf(path);
  const looksBuilt = OUTPUT_FILE.test(name) || folders.some((folder) => OUTPUT_FOLDER.test(folder));

  return isToolMade(path) || (looksBuilt && !isIrreplaceable(name, folders));
}

/** Whether an ignored file is the user's own, such as `.env`. */
export function isPersonal(path: string): boolean {
  const { name, folders } = partsOf(path);

  return !isLikelyOutput(path) && (isIrreplaceable(name, folders) || PERSONAL_FILE.test(name));
}

function partsOf(path: string): { name: string; folders: string[] } {
  const folders = path.split("/");

  return { name: folders.pop() ?? "", folders };
}
