import * as z from "zod";

const ROLES = ["builder", "coordinator", "planner", "verifier", "reader", "reviewer"] as const;
export type Role = (typeof ROLES)[number];

const section = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodPrefault<z.ZodObject<Shape>> =>
  z.object(shape).prefault({} as z.input<z.ZodObject<Shape>>);

const globs = (meaning: string): z.ZodDefault<z.ZodArray<z.ZodString>> =>
  z.array(z.string().trim().min(1)).default([]).describe(meaning);

const seconds = (fallback: number, meaning: string): z.ZodDefault<z.ZodNumber> =>
  z.number().positive().max(2_000_000).default(fallback).describe(meaning);

const limit = (meaning: string): z.ZodOptional<z.ZodNumber> => z.number().positive().optional().describe(meaning);

/** Scores end at 100, so a higher threshold turns a response off. */
const threshold = (fallback: number, meaning: string): z.ZodDefault<z.ZodNumber> =>
  z.number().min(1).default(fallback).describe(meaning);

/** `.idumb/brain/config.json`. The descriptions go into the JSON Schema and the reference. */
export const settingsSchema = z.object({
  governance: section({
    level: z
      .enum(["observe", "standard", "strict"])
      .default("standard")
      .describe(
        "`observe` only records what it would refuse. `strict` also refuses destructive git and `rm` commands, and demands a task in progress before any write or delegation, and a structured return from every subagent",
      ),
  }),
  roles: z.record(z.string(), z.enum(ROLES)).default({}).describe("Agent name to role, over the inferred one"),
  gate: section({
    allowCommands: globs("Command globs that restricted roles may run"),
    writingTools: globs("Globs for the names of MCP and plugin tools that write"),
  }),
  safety: section({
    enabled: z.boolean().default(true).describe("Save or ask before a call that would lose work"),
    allowCommands: globs("Command globs that the safety net leaves alone"),
    keepDays: z.number().positive().max(36_500).default(14).describe("How long saved copies are kept"),
  }),
  secrets: section({
    enabled: z.boolean().default(true).describe("Keep secret values from the model"),
    files: globs("Globs for more files that hold secrets"),
    except: globs("Globs for files that hold none"),
  }),
  turn: section({
    verify: z
      .enum(["claims", "always", "off"])
      .default("claims")
      .describe(
        "`claims` sends back a reply whose claim the record does not bear out. `always` also runs the project's check after a turn that changed source",
      ),
    idleSeconds: z
      .number()
      .min(0)
      .max(2_000_000)
      .default(600)
      .describe("Longest silence from the main agent's model; 0 for no limit"),
    stopLoops: z
      .boolean()
      .default(true)
      .describe("End a turn whose reply repeats itself, or whose compactions free nothing"),
  }),
  budget: section({
    turnMinutes: limit("Minutes for one turn"),
    turnToolCalls: limit("Tool calls in one turn, with those of subagents"),
    sessionTokens: limit("Tokens for one session, with those of subagents"),
    sessionCost: limit("Cost of one session and its subagents, in dollars"),
  }),
  anchors: section({
    budgetChars: z.int().min(0).default(6000).describe("Room for anchors and the user's own words, in characters"),
  }),
  staleness: section({
    hours: z.number().positive().default(48).describe("Age at which an unconfirmed record is stale"),
  }),
  delegation: section({
    maxDepth: z.int().min(0).max(20).default(3).describe("Levels of subagents"),
    timeoutSeconds: seconds(3600, "Deadline for one delegation. A wait for the user does not count"),
    idleSeconds: seconds(600, "Silence from a subagent's model. A running tool or a wait for the user does not count"),
    repairAttempts: z.int().min(0).max(10).default(1).describe("Times a subagent is asked to mend an invalid return"),
  }),
  style: section({
    enforcement: z
      .enum(["reminder", "silent", "strict"])
      .default("reminder")
      .describe("`silent` never reminds, and `strict` reminds at every deviation. None blocks a reply"),
    reminderFrequency: z.int().min(1).default(3).describe("Remind at the first deviation, then at every Nth"),
    trackHistory: z.boolean().default(true).describe("Journal deviations"),
    subagents: z.boolean().default(false).describe("Give the project's style to subagents that have none of their own"),
  }),
  workflow: section({
    checkCommand: z
      .string()
      .trim()
      .optional()
      .describe("Must pass before an agent completes a task. Detected unless set; empty for none"),
    checkTimeoutSeconds: seconds(900, "Time limit for the check"),
    autoCommit: z.boolean().default(true).describe("Commit a task's own files after a workflow command"),
    commitTemplate: z
      .string()
      .trim()
      .regex(/^(?:[^{}\n]|\{(?:n|title|step)\})*$/, "must be one line, with no braces but {n}, {title} and {step}")
      .optional()
      .describe("The subject of those commits, with {n}, {title} and {step}. The repository's habit unless set"),
  }),
  errors: section({
    command: z.string().trim().optional().describe("The build whose errors are tracked. Detected unless set"),
    timeoutSeconds: seconds(1800, "Time limit for the build"),
  }),
  thresholds: section({
    confusion: threshold(50, "Score at which the agent is told to pause and re-read the last requests"),
    contradiction: threshold(60, "Score at which the agent is told to lay out the conflict and ask"),
    drift: threshold(70, "Score at which the focus is restated"),
    overload: threshold(80, "Percent of the usable context at which old output is pruned"),
    loop: threshold(90, "Score at which a loop is noted, then refused"),
  }),
  languages: z
    .record(z.string(), z.object({ research: z.string(), plan: z.string(), implement: z.string() }).partial())
    .default({})
    .describe("A task's Language to its agents for `research`, `plan` and `implement`"),
});
export type Settings = z.infer<typeof settingsSchema>;

export function settingsJsonSchema(): object {
  return { title: "iDumb settings", ...z.toJSONSchema(settingsSchema, { io: "input", target: "draft-7" }) };
}
