import { canUse, type Means } from "./next-steps.js";

const ASK_THE_USER = "Ask the user to run it.";
const TOOLS: ReadonlyMap<string, string> = new Map([
  ["anchor", "idumb_anchor"],
  ["style", "idumb_style"],
  ["task", "idumb_todo"],
  ["errors", "idumb_errors"],
]);

/** Whether `idumb <args>` only prints. */
export function isCliRead(args: readonly string[]): boolean {
  const options = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  // In third place or later, `--help` could be the value of an option.
  if (options.slice(0, 3).some((arg, at) => /^(--help|-h)$/.test(arg) && !options[at - 1]?.startsWith("--")))
    return true;
  const [group, ...rest] = args.filter((arg) => arg !== "--json");
  if (group === undefined || /^(help|--version|-V|check|doctor|status|log|export)$/.test(group)) return true;
  if (group === "style") return rest.length === 0 || (options.includes("--info") && !rest.includes("--reset"));
  if (group === "errors") return rest.every((arg) => arg === "--status");
  if (group === "allow") return rest[0] === "list";
  if (group === "config") return isConfigRead(rest);
  if (group === "restore") return rest.length === 0;
  if (group === "validate") return !rest.includes("--fix");
  // Without an option, an import only proposes.
  if (group === "anchor" && rest[0] === "import") return rest.slice(1).every((arg) => /^[\w.][\w./-]*$/.test(arg));
  return (group === "anchor" || group === "task") && /^(list|show|--ready|)$/.test(rest[0] ?? "");
}

/** At most a key. Anything else could be a value, or could expand to a key and a value. */
function isConfigRead(args: readonly string[]): boolean {
  const words = args.filter((arg) => arg !== "--global");

  return words.length <= 1 && words.every((word) => /^\w[\w./-]*$/.test(word));
}

/** What an agent should do in place of a command that changes state. */
export function cliAlternative([group = ""]: readonly string[], means: Means): string {
  const tool = TOOLS.get(group);
  return tool && canUse(tool, means) ? `Use the ${tool} tool, or ask the user to run the command.` : ASK_THE_USER;
}
