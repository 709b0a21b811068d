import { anchorTool } from "./anchor.js";
import { errorsTool } from "./errors.js";
import { stateTool } from "./state.js";
import { styleTool } from "./style.js";
import { todoTool } from "./todo.js";
import type { Tool } from "./tool.js";

export const TOOLS: readonly Tool[] = [styleTool, anchorTool, errorsTool, todoTool, stateTool];
