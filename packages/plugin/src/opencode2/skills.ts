import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { splitFrontMatter } from "@idumb/core";
import type { PluginContext } from "./types.js";

/** Adds each skill in the bundle's folder. The host has no setting by which a plugin could name the folder. */
export async function registerSkills(context: PluginContext, folder: string): Promise<void> {
  const skills = await Promise.all(
    (await readdir(folder)).map(async (name) => {
      const path = join(folder, name, "SKILL.md");
      const { data, body } = splitFrontMatter(await readFile(path, "utf8"));
      return { id: name, name, description: String(data.description), path, content: body };
    }),
  );

  await context.skill.transform((editor) => {
    for (const skill of skills) editor.add(skill);
  });
}
