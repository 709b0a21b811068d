import * as z from "zod";

/** A list, of which people may write a single item bare. */
export const textList = z.preprocess((value) => (typeof value === "string" ? [value] : value), z.array(z.string()));

/** A blank pattern would match everything or nothing, and neither is what its author meant. */
const pattern = z.string().regex(/\S/, "it is blank");
const patterns = textList.pipe(z.array(pattern));

/** An empty list of places could be read as "anywhere", which would widen the rule. */
const places = textList.pipe(z.array(pattern).min(1, "it is empty"));

const fields = {
  denyCommands: patterns.optional(),
  askCommands: patterns.optional(),
  denyPaths: patterns.optional(),
  askPaths: patterns.optional(),
  denyReads: patterns.optional(),
  /** Regular expressions that no added line may match, in the files of `in`, or in any. */
  denyContent: patterns.optional(),
  in: places.optional(),
  /** Each command of `require` must have passed, since the last change to a file, before one of `before` runs. */
  require: patterns.optional(),
  before: patterns.optional(),
  /** A regular expression that a commit's subject must match. */
  commitMessage: pattern.optional(),

  /** Paths and commands that the rule leaves alone. Such a command may also write the rule's paths. */
  except: patterns.optional(),
  onBranch: places.optional(),
  /** The rule holds only for commands that run in this folder, which is relative to the root. */
  under: z.string().optional(),

  /** The command that a refusal tells the agent to use. */
  instead: z.string().optional(),
  /** Commands, paths or lines that the rule must stop, and must let through. */
  stops: textList.optional(),
  allows: textList.optional(),
};

export const ruleSchema = z.looseObject(fields);

/** What an anchor enforces. The conditions of a rule hold for all that it denies, asks about and requires. */
export type Rule = z.infer<z.ZodObject<typeof fields>>;

/** A key of a later release may narrow the rule, so a rule with one is not enforced. */
export function unknownKeysOf(rule: Rule): string[] {
  return Object.keys(rule).filter((key) => !Object.hasOwn(fields, key));
}

/** Where an imported anchor was written. `file` is relative to the root, and `text` is the line as it was then. */
export const sourceSchema = z.looseObject({ file: z.string(), line: z.number(), text: z.string() });
