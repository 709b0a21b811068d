import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";

/** OpenCode fills in `{env:NAME}` and `{file:path}` before it parses, so one may stand unquoted for a value. */
const TEXT_OR_PLACEHOLDER = /"(?:\\.|[^"\\\n])*"|\/\/.*|\/\*[\s\S]*?\*\/|\{(?:env|file):[^}\n]+\}/g;

/** Thrown for a text that cannot be edited safely. */
export class MalformedConfig extends Error {
  readonly line: number;

  constructor(problem: string, text: string, offset: number) {
    super(problem);
    this.line = text.slice(0, offset).split(/\r\n|\r|\n/).length;
  }
}

/** The config's top object, or undefined for a text of blanks and comments. Offsets are those of `text`. */
export function parseConfig(text: string): Node | undefined {
  // A space in place of the byte order mark, and padding after each placeholder, keep every offset true.
  const source = text
    .replace(/^\uFEFF/, " ")
    .replace(TEXT_OR_PLACEHOLDER, (found) => (found.startsWith("{") ? "null".padEnd(found.length) : found));

  const errors: ParseError[] = [];
  const root = parseTree(source, errors, { allowTrailingComma: true, allowEmptyContent: true });

  const [error] = errors;
  if (error) {
    const words = printParseErrorCode(error.error).replace(/(?<=[a-z])(?=[A-Z])/g, " ");
    throw new MalformedConfig(`invalid JSON (${words.toLowerCase()})`, text, error.offset);
  }
  if (root && root.type !== "object") {
    throw new MalformedConfig("the config must be an object, { … }", text, root.offset);
  }
  return root;
}

/** Every value that an object gives for `key`. Of repeated keys, OpenCode reads the last. */
export function valuesOf(object: Node | undefined, key: string): Node[] {
  const properties = object?.type === "object" ? (object.children ?? []) : [];
  return properties.flatMap(({ children: [name, value] = [] }) => (name?.value === key && value ? [value] : []));
}

export function valueAt(object: Node | undefined, key: string): Node | undefined {
  return valuesOf(object, key).at(-1);
}
