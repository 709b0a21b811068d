import type { Act } from "../../gate/call.js";

const INTERPRETER = /^(python[\d.]*|node|bun|deno|tsx|ts-node|ruby|perl|php)$/;
const READING_CALL = /open|read|load|require|import\s*\(|copy|slurp|file_get|\bfile\(|dotenv|\bcat\b/i;
const STRING = /'([^'\n]{1,300})'|"([^"\n]{1,300})"|`([^`\n]{1,300})`/g;
/** What comes before a path that is only tested, written or removed, or before a key. */
const NO_READ =
  /(exists|existsSync|isfile|statSync|stat|writeFile|writeFileSync|appendFileSync|unlink|unlinkSync|remove|print|log)\(\s*$|[\w\])]\[$/;
const WRITE_MODE = /^\s*,\s*(mode\s*=\s*)?['"][wax]/;
const MAX_STRINGS = 500;

/** The paths that inline code may read: its strings and its arguments, if it reads anything at all. */
export function pathsInCode({ kind, words: [program = "", ...args], input = "" }: Act): string[] {
  if (!INTERPRETER.test(program) || (kind !== "inline" && input === "")) return [];

  const code = [...args, input].join("\n");
  const loopsOverFiles = /^(perl|ruby)$/.test(program) && args.some((arg) => /^-[al]*[np]/.test(arg));
  if (!loopsOverFiles && !READING_CALL.test(code)) return [];

  const paths = args.filter((arg) => /^[^-\s][^\s()]*$/.test(arg));
  let folder = { text: "", end: 0 };

  for (const match of code.matchAll(STRING)) {
    const text = match[1] ?? match[2] ?? match[3] ?? "";
    const end = match.index + match[0].length;
    const before = code.slice(Math.max(0, match.index - 30), match.index);

    // Neighbours may be the parts of one path, as in `join("keys", "a.pem")`.
    const isJoined = folder.text !== "" && /^\)?\s*[,/]\s*$/.test(code.slice(folder.end, match.index));
    folder = { text: isJoined ? `${folder.text}/${text}`.slice(-600) : text, end };

    if (!NO_READ.test(before) && !WRITE_MODE.test(code.slice(end, end + 20))) paths.push(text, folder.text);
    if (paths.length > MAX_STRINGS) break;
  }
  return paths;
}
