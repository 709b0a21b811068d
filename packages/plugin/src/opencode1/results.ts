import type { ToolResult } from "./types.js";

export function appendToResult(result: ToolResult, text: string): void {
  if (result.output === undefined && Array.isArray(result.content)) result.content.push({ type: "text", text });
  else result.output = `${result.output ?? ""}\n\n${text}`;
}

export function textOfResult({ output, content = [] }: ToolResult): string {
  return output ?? content.map(({ text }) => text ?? "").join("\n");
}
