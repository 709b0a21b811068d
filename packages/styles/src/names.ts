import { oneLine } from "./fields.js";
import type { StyleFile } from "./parse.js";
import type { Style } from "./style.js";

export function keyOf(name: string): string {
  return oneLine(name).toLowerCase();
}

/**
 * Maps names and file names to styles; an earlier folder wins. A style whose name is taken goes by its
 * file name, so that the `name` of every style, once stored, leads back to that style.
 */
export function indexStyles(folders: readonly (readonly StyleFile[])[]): Map<string, Style> {
  const index = new Map<string, Style>();
  const isFree = (name: string): boolean => !index.has(keyOf(name));
  for (const files of folders) {
    const named: StyleFile[] = [];
    const claim = ({ stem, style }: StyleFile, name: string): boolean => {
      if (!isFree(name)) return false;
      const claimed = name === style.name ? style : { ...style, name };
      index.set(keyOf(name), claimed);
      named.push({ stem, style: claimed });
      return true;
    };
    const shadowed = new Set(files.filter(({ stem }) => !isFree(stem)));
    const namesakesFirst = [...files].sort((a, b) => Number(isNamesake(b)) - Number(isNamesake(a)));
    for (const file of namesakesFirst.filter((each) => !claim(each, each.style.name))) {
      if (!shadowed.has(file) && !claim(file, file.stem)) claim(file, `${file.stem}.md`);
    }
    for (const { stem, style } of named) {
      for (const alias of [stem, `${stem}.md`].filter(isFree)) index.set(keyOf(alias), style);
    }
  }
  return index;
}

function isNamesake({ stem, style }: StyleFile): boolean {
  return keyOf(stem) === keyOf(style.name);
}
