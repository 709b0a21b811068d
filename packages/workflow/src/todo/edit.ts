import { posix } from "node:path";
import { artifactLine, artifactsIn, holdsArtifacts } from "./artifacts.js";
import { dependenciesOn, holdsDependencies } from "./dependencies.js";
import { findDescription, writeDescription } from "./description.js";
import { bulletOf, checkedKey, type Field, fieldLine, lastLineOf, withValue } from "./fields.js";
import { scan } from "./lines.js";
import { Patch } from "./patch.js";
import { findSection, type Section } from "./sections.js";
import { restate } from "./status.js";
import { collapse, escapeText, escapeTitle, unescapeText } from "./text.js";
import type { TaskEdit } from "./types.js";

export function editTask(text: string, folder: string, number: number, edit: TaskEdit): string {
  const source = scan(text);
  const { fields, status } = findSection(source, number);
  const patch = new Patch(source);
  const bullet = bulletOf(status);

  const restated = edit.status === undefined ? status.value : restate(status.value, edit.status);
  if (restated !== status.value) patch.replace(status.line, withValue(status, restated));

  const setField = (field: Field | undefined, key: string, value: string): void => {
    if (!field) patch.addAfter(lastLineOf(status), [fieldLine(bullet, key, escapeText(value))]);
    else if (unescapeText(field.value.trim()) !== collapse(value)) {
      patch.replace(field.line, withValue(field, escapeText(value) + (field.value.endsWith("  ") ? "  " : "")));
    }
  };

  for (const [written, value] of Object.entries(edit.fields ?? {})) {
    const key = checkedKey(written);
    const existing = fields.filter((field) => field.key === key.toLowerCase());
    if (value === undefined) {
      for (const line of existing.flatMap((field) => [field.line, ...field.children])) patch.replace(line, undefined);
    } else setField(existing[0], key, value);
  }

  if (edit.dependencies) {
    const field = fields.find(holdsDependencies);
    setField(field, "Dependencies", [...new Set(edit.dependencies)].join(", ") || "None");
    for (const item of field?.children ?? []) if (dependenciesOn(item).length > 0) patch.replace(item, undefined);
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

/** What is undefined stays, and an empty description is removed. */
export function rewordTask(text: string, number: number, title?: string, description?: string): string {
  const source = scan(text);
  const section = findSection(source, number);
  const patch = new Patch(source);

  if (title !== undefined) patch.replace(section.heading, `### ${number}. ${escapeTitle(title)}`);
  if (description !== undefined) setDescription(patch, section, description);
  return patch.toString();
}

function setDescription(patch: Patch, section: Section, description: string): void {
  const old = findDescription(section);
  for (const line of old ? [old.field.line, ...old.below] : []) patch.replace(line, undefined);

  // It is always a list item, since a bare key would take in the paragraphs below it.
  const bullet = bulletOf(old?.field ?? section.status);
  const lines = writeDescription(bullet.trim() === "" ? "- " : bullet, description);
  patch.addAfter(old?.field.line ?? lastLineOf(section.fields.at(-1) ?? section.status), lines);
}
