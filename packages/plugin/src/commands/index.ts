import { anchorGroup } from "./anchor.js";
import { checkGroup } from "./check.js";
import type { Group } from "./spec.js";

export const GROUPS: readonly Group[] = [anchorGroup, checkGroup];
