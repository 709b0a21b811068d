import type { Scene } from "../scene.js";
import { compaction } from "./compaction.js";
import { delegation } from "./delegation.js";
import { endings } from "./endings.js";
import { errors } from "./errors.js";
import { gate } from "./gate.js";
import { loops } from "./loops.js";
import { rules } from "./rules.js";
import { safety } from "./safety.js";
import { styles } from "./styles.js";
import { workflow } from "./workflow.js";

export const SCENES: readonly Scene[] = [
  safety,
  endings,
  rules,
  compaction,
  gate,
  delegation,
  styles,
  workflow,
  errors,
  loops,
];
