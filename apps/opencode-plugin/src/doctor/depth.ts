import { readOpenCode2Configs } from "../install/depth.js";
import { readDepth, removeDepth } from "../install/depth-setting.js";
import { inlineConfig } from "../install/registrations.js";
import type { Check } from "./check.js";
import type { Major } from "./host.js";

const LOWER = "or lower iDumb's limit with `idumb config delegation.maxDepth <n>`";

/** Whether the host lets subagents nest as deep as `delegation.maxDepth` does. */
export async function checkDepth(cwd: string, major: Major, maxDepth: number): Promise<Check> {
  const configs = [...(await readOpenCode2Configs(cwd)), ...inlineConfig(cwd)];
  const settings = configs.map(({ path, text }) => ({
    path,
    ...readDepth(text),
    usersOwn: readDepth(removeDepth(text)),
  }));

  // OpenCode 2 takes the strongest `experimental` block whole. OpenCode 1 merges key by key.
  const strongest = settings.findLast(({ hasBlock, depth, openCode1Depth }) =>
    major === 2 ? hasBlock : depth !== undefined || openCode1Depth !== undefined,
  );

  const hidden = settings.findLast(({ usersOwn }) => usersOwn.hasBlock);
  if (major === 2 && strongest && hidden && !strongest.usersOwn.hasBlock) {
    return {
      message: `the "experimental" block that init wrote in ${strongest.path} replaces yours in ${hidden.path}`,
      fix: `Move "subagent_depth" into yours, and delete the other block.`,
    };
  }

  const isTopLevel = major === 1 && strongest?.openCode1Depth !== undefined;
  const configured = isTopLevel ? strongest.openCode1Depth : strongest?.depth;
  if (configured === null) return { message: `set by a placeholder in ${strongest?.path}` };

  // On OpenCode 1, the plugin sets a depth that no config sets.
  const unset = major === 1 ? maxDepth : 1;
  const depth = typeof configured === "number" ? configured : unset;
  if (depth >= maxDepth) return { message: `subagents can nest ${maxDepth} deep` };

  const key = isTopLevel ? "subagent_depth" : "experimental.subagent_depth";
  const remedy = strongest
    ? `Set ${key} to ${maxDepth} in ${strongest.path}`
    : `Set ${key} to ${maxDepth} in opencode.json (idumb init does)`;
  return {
    message: `OpenCode lets subagents nest ${depth} deep, but delegation.maxDepth is ${maxDepth}`,
    fix: `${remedy}, ${LOWER}.`,
  };
}
