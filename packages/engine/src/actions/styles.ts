import { escapeMarkers, excerpt, IdumbError, type Workspace } from "@idumb/core";
import type { Style } from "@idumb/styles";
import { asTyped, authorOf, type Context, type Outcome } from "./context.js";

export const DEFAULT_STYLE = "default";
const MAX_HISTORY = 50;
const PREVIEW_CHARS = 500;

/** The style that the model chose for a session, unless the user has chosen since. */
export async function sessionChoice(workspace: Workspace, session: string | undefined): Promise<string | undefined> {
  if (!session) return undefined;

  const { styleChoice } = await workspace.session(session).record.read();
  if (!styleChoice) return undefined;

  const usersLast = (await workspace.state.read()).styleHistory.at(-1);
  const isOverruled = usersLast && Date.parse(usersLast.activatedAt) >= Date.parse(styleChoice.activatedAt);
  return isOverruled ? undefined : styleChoice.style;
}

export async function currentStyleName({ workspace, lineage }: Context): Promise<string> {
  return (await sessionChoice(workspace, lineage[0])) ?? (await workspace.state.read()).activeStyle;
}

export async function listStyles(context: Context): Promise<Outcome> {
  const library = context.styles;
  const name = await currentStyleName(context);
  const current = library.find(name);
  const active = current ?? library.find(DEFAULT_STYLE);

  const data = library.list().map(({ name, description, source, path }) => ({
    name,
    description,
    source,
    active: name === active?.name && path === active.path,
  }));

  const width = Math.min(24, Math.max(...data.map((style) => style.name.length)));
  const lines = data.map((style) => {
    const mark = style.active ? "*" : " ";
    const source = style.source === "built-in" ? "" : ` (${style.source})`;
    return `${mark} ${style.name.padEnd(width)}  ${excerpt(style.description, 100)}${source}`.trimEnd();
  });
  if (!current) lines.push(`The chosen style "${excerpt(name, 60)}" is gone, so the default is used.`);

  return { text: escapeMarkers(lines.join("\n")), data };
}

/** The model's choice holds for its own session. The user's holds for every session of the project. */
export async function setStyle(context: Context, wanted: string): Promise<Outcome> {
  const { workspace, invokedVia, lineage } = context;
  const { name, source } = await findStyle(context, wanted);

  const modifiedAt = new Date().toISOString();
  const change = { style: name, activatedAt: modifiedAt, by: authorOf(context) };
  const data = { name, source };

  if (invokedVia === "tool") {
    await workspace.session(lineage[0]).record.update((record) => ({ ...record, styleChoice: change, modifiedAt }));
    return { text: escapeMarkers(`The style is ${name}, for this session only.`), data };
  }

  await workspace.state.update((state) => {
    const styleHistory = [...state.styleHistory, change].slice(-MAX_HISTORY);
    return { ...state, activeStyle: name, styleHistory, modifiedAt };
  });

  const undo = name === DEFAULT_STYLE ? "" : `\nUndo: ${asTyped(context, "style --reset")}`;
  return { text: `The style is ${name}, in every session from its next message.${undo}`, data };
}

export async function describeStyle(context: Context, wanted: string | undefined): Promise<Outcome> {
  const { body, ...style } = await findStyle(context, wanted ?? (await currentStyleName(context)));

  const characters = [...body.trim()];
  const preview = characters.slice(0, PREVIEW_CHARS).join("");
  const isCut = characters.length > PREVIEW_CHARS;

  const lines = [
    `${style.name} (${style.path ?? style.source})`,
    `Description: ${style.description || "none"}`,
    `Mode: ${style.mode}`,
    `keep-coding-instructions: ${style.keepCodingInstructions}`,
    `Compatibility: ${style.compatibility.join(", ") || "any"}`,
  ];
  if (style.sections.length > 0) lines.push(`Sections: ${style.sections.join(", ")}`);
  if (style.length) lines.push(`Length: ${style.length}`);
  if (preview) lines.push("", isCut ? `${preview.replace(/\s+\S{0,30}$/, "")} …` : preview);

  return { text: escapeMarkers(lines.join("\n")), data: { ...style, preview } };
}

async function findStyle(context: Context, name: string): Promise<Style> {
  const style = context.styles.find(name);
  if (style) return style;

  const known = (await listStyles(context)).text;
  throw new IdumbError(
    "refused",
    `There is no style named "${escapeMarkers(excerpt(name, 60))}". There are:\n${known}`,
  );
}
