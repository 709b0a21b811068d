import { anchorGroup } from "./anchor.js";
import { checkGroup } from "./check.js";
import { errorsGroup } from "./errors.js";
import { exportGroup } from "./export.js";
import { logGroup } from "./log.js";
import { rewindGroup } from "./rewind.js";
import type { Group } from "./spec.js";
import { statusGroup } from "./status.js";
import { styleGroup } from "./style.js";
import { stepGroups, taskGroup } from "./task.js";
import { validateGroup } from "./validate.js";

export const GROUPS: readonly Group[] = [
  statusGroup,
  anchorGroup,
  styleGroup,
  taskGroup,
  ...stepGroups,
  errorsGroup,
  rewindGroup,
  checkGroup,
  validateGroup,
  logGroup,
  exportGroup,
];
