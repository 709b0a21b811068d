import { posix } from "node:path";
import { artifactLine, artifactsIn, holdsArtifacts } from "./artifacts.js";
import { bulletOf, checkedKey, fieldLine, lastLineOf, withValue } from "./fields.js";
import { scan } from "./lines.js";
import { Patch } from "./patch.js";
import { findSection } from "./sections.js";
import { restate } from "./status.js";
import { collapse, escapeText, unescapeText } from "./text.js";
import type { TaskEdit } from "./types.js";

export function editTask(text: string, folder: string, number: number, edit: TaskEdit): string {
  const source = scan(text);
  const { fields, status } = findSection(source, number);
  const patch = new Patch(source);
  const bullet = bulletOf(status);

  const restated = edit.status === undefined ? status.value : restate(status.value, edit.status);
  if (restated !== status.value) patch.replace(status.line, withValue(status, restated));

  for (const [written, value] of Object.entries(edit.fields ?? {})) {
    const key = checkedKey(written);
    const existing = fields.filter((field) => field.key === key.toLowerCase());
    const [first] = existing;
    if (value === undefined) {
      for (const line of existing.flatMap((field) => [field.line, ...field.children])) patch.replace(line, undefined);
    } else if (!first) {
      patch.addAfter(lastLineOf(status), [fieldLine(bullet, key, escapeText(value))]);
    } else if (unescapeText(first.value.trim()) !== collapse(value)) {
      patch.replace(first.line, withValue(first, escapeText(value) + (first.value.endsWith("  ") ? "  " : "")));
    }
  }

  const linked = new Set(artifactsIn(fields, folder).map(({ kind, path }) => `${kind} ${path}`));
  const lastLink = lastLineOf(fields.filter(holdsArtifacts).at(-1) ?? status);
  for (const artifact of edit.artifacts ?? []) {
    const id = `${artifact.kind} ${posix.join(".", artifact.path)}`;
    if (!linked.has(id)) patch.addAfter(lastLink, [artifactLine(bullet, artifact, folder)]);
    linked.add(id);
  }
  return patch.toString();
}
