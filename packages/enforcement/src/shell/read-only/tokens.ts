/** A piece of source code. The `text` of a string is what stands between its quotes. */
export interface Token {
  type: "name" | "string" | "other";
  text: string;
}

/** Longer code is not plainly anything, and is refused unread. */
export const MAX_CODE_LENGTH = 20_000;

const MAX_CALL_TOKENS = 200;

/** The text of a name or a sign. A string has none, so it is never taken for either. */
export function textOf(token: Token | undefined): string {
  return token === undefined || token.type === "string" ? "" : token.text;
}

/** The arguments of the call whose bracket opens at `start`. Undefined if there is no such call, or it is long. */
export function argumentsAt(tokens: readonly Token[], start: number): Token[][] | undefined {
  if (textOf(tokens[start]) !== "(") return undefined;

  const found: Token[][] = [[]];
  let depth = 0;

  for (const token of tokens.slice(start + 1, start + MAX_CALL_TOKENS)) {
    const text = textOf(token);
    if (/^[([{]$/.test(text)) depth++;
    if (/^[)\]}]$/.test(text) && depth-- === 0) return found.filter((argument) => argument.length > 0);

    if (text === "," && depth === 0) found.push([]);
    else found.at(-1)?.push(token);
  }
  return undefined;
}

/** The text of an argument that is one string and nothing more. */
export function literalOf(argument: readonly Token[] | undefined): string | undefined {
  const [token] = argument ?? [];
  return argument?.length === 1 && token?.type === "string" ? token.text : undefined;
}

/** The code inside the outermost braces of a template. `opener` starts a field. Undefined if one is left open. */
export function fieldsOf(template: string, opener: "{" | "${"): string[] | undefined {
  const fields: string[] = [];
  let depth = 0;
  let start = 0;

  for (let at = 0; at < template.length; at++) {
    if (depth > 0) {
      if (template[at] === "{") depth++;
      if (template[at] === "}" && --depth === 0) fields.push(template.slice(start, at));
    } else if (opener === "{" && template.startsWith("{{", at)) {
      at++;
    } else if (template.startsWith(opener, at)) {
      start = at + opener.length;
      at = start - 1;
      depth = 1;
    }
  }
  return depth === 0 ? fields : undefined;
}
