import { appendItem, endOf, removeItem } from "@idumb/core";
import type { Node } from "jsonc-parser";
import { parseConfig, valueAt } from "./config-tree.js";

// OpenCode 2 lets subagents nest only as deep as `experimental.subagent_depth`, which no plugin can raise. OpenCode 1
// reads that key too. iDumb writes its keys with a space before the colon: that tells them from the user's own.

const OWN_BLOCK = /^"experimental" : \{\}$/;
const OWN_DEPTH = /^"subagent_depth" : \d+$/;

/** What one config says about nesting. A value from a placeholder, such as `{env:DEPTH}`, is null. */
export type DepthSetting = {
  hasBlock: boolean;
  depth: unknown;
  /** The top-level `subagent_depth`, which only OpenCode 1 reads. */
  openCode1Depth: unknown;
};

export function readDepth(text: string): DepthSetting {
  const root = parseConfig(text);
  const block = valueAt(root, "experimental");

  return {
    hasBlock: block !== undefined && block.children?.length !== 0,
    depth: valueAt(block, "subagent_depth")?.value,
    openCode1Depth: valueAt(root, "subagent_depth")?.value,
  };
}

/** The text must hold a config with no depth. It comes back unchanged if its `experimental` is no object. */
export function addDepth(text: string, depth: number): string {
  const root = parseConfig(text);
  const block = valueAt(root, "experimental");
  const property = `"subagent_depth" : ${depth}`;

  if (block) return block.type === "object" ? appendItem(text, block, property) : text;
  return root ? appendItem(text, root, `"experimental" : {${property}}`) : text;
}

/** Undoes `addDepth` byte for byte, and leaves a depth that the user wrote. */
export function removeDepth(text: string): string {
  const depth = valueAt(valueAt(parseConfig(text), "experimental"), "subagent_depth");
  const withoutDepth = removeProperty(text, depth, OWN_DEPTH);
  if (withoutDepth === text) return text;

  return removeProperty(withoutDepth, valueAt(parseConfig(withoutDepth), "experimental"), OWN_BLOCK);
}

function removeProperty(text: string, value: Node | undefined, form: RegExp): string {
  const property = value?.parent;
  return property && form.test(text.slice(property.offset, endOf(property))) ? removeItem(text, property) : text;
}
