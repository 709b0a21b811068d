import type { Scene } from "../scene.js";
import { compaction } from "./compaction.js";

export const SCENES: readonly Scene[] = [compaction];
