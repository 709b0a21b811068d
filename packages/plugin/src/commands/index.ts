import { anchorGroup } from "./anchor.js";
import { checkGroup } from "./check.js";
import type { Group } from "./spec.js";
import { statusGroup } from "./status.js";

export const GROUPS: readonly Group[] = [statusGroup, anchorGroup, checkGroup];
