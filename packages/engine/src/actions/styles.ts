import { escapeMarkers, excerpt, IdumbError, type Workspace } from "@idumb/core";
import type { Style } from "@idumb/styles";
import { asTyped, type Context, type Outcome } from "./context.js";

export const DEFAULT_STYLE = "default";
const MAX_HISTORY = 50;
const PREVIEW_CHARS = 500;

/** The style that the model chose for a session, unless the user has chosen since. */
export async function sessionChoice(workspace: Workspace, session: string | undefined): Promise<string | undefined> {
  const choice = session && (await workspace.session(session).record.read()).styleChoice;
  const usersLast = (await workspace.state.read()).styleHistory.at(-1);
  const isOverruled = choice && usersLast && Date.parse(usersLast.activatedAt) >= Date.parse(choice.activatedAt);
  return choice && !isOverruled ? choice.style : undefined;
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
  const lines = data.map(({ name, description, source, active }) =>
    `${active ? "*" : " "} ${name.padEnd(width)}  ${excerpt(description, 100)}${source === "built-in" ? "" : ` (${source})`}`.trimEnd(),
  );
  if (!current) lines.push(`The chosen style "${excerpt(name, 60)}" is gone, so the default is used.`);
  return { text: escapeMarkers(lines.join("\n")), data };
}

export async function setStyle(context: Context, wanted: string): Promise<Outcome> {
  const { workspace, invokedVia, lineage } = context;
  const { name, source } = await find(context, wanted);
  const modifiedAt = new Date().toISOString();
  const change = { style: name, activatedAt: modifiedAt, by: invokedVia === "tool" ? "agent" : "user" };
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
  const { body, ...style } = await find(context, wanted ?? (await currentStyleName(context)));
  const characters = [...body.trim()];
  const preview = characters.slice(0, PREVIEW_CHARS).join("");
  const lines = [
    `${style.name} (${style.path ?? style.source})`,
    `Description: ${style.description || "none"}`,
    `Mode: ${style.mode}`,
    `keep-coding-instructions: ${style.keepCodingInstructions}`,
    `Compatibility: ${style.compatibility.join(", ") || "any"}`,
    ...(style.sections.length > 0 ? [`Sections: ${style.sections.join(", ")}`] : []),
    ...(style.length ? [`Length: ${style.length}`] : []),
    ...(preview ? ["", characters.length > PREVIEW_CHARS ? `${preview.replace(/\s+\S{0,30}$/, "")} …` : preview] : []),
  ];
  return { text: escapeMarkers(lines.join("\n")), data: { ...style, preview } };
}

async function find(context: Context, name: string): Promise<Style> {
  const style = context.styles.find(name);
  if (style) return style;
  const known = (await listStyles(context)).text;
  throw new IdumbError(
    "refused",
    `There is no style named "${escapeMarkers(excerpt(name, 60))}". There are:\n${known}`,
  );
}
