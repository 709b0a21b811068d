import { allowGroup } from "./allow.js";
import { anchorGroup } from "./anchor.js";
import { configGroup } from "./config.js";
import { errorsGroup } from "./errors.js";
import { exportGroup } from "./export.js";
import { logGroup } from "./log.js";
import { reportGroup, sessionsGroup } from "./report.js";
import { restoreGroup } from "./restore.js";
import { rewindGroup } from "./rewind.js";
import type { Group } from "./spec.js";
import { statusGroup } from "./status.js";
import { stepGroups } from "./steps.js";
import { styleGroup } from "./style.js";
import { taskGroup } from "./task.js";
import { validateGroup } from "./validate.js";

/** Every command, in the order of the help. The caller supplies `check`, which must know the agents of its host. */
export function commandGroups(check: Group): readonly Group[] {
  return [
    statusGroup,
    anchorGroup,
    styleGroup,
    taskGroup,
    ...stepGroups,
    errorsGroup,
    allowGroup,
    restoreGroup,
    rewindGroup,
    check,
    configGroup,
    validateGroup,
    reportGroup,
    sessionsGroup,
    logGroup,
    exportGroup,
  ];
}
