import * as z from "zod";

/** A list, of which people may write a single item bare. */
export const textList = z.preprocess((value) => (typeof value === "string" ? [value] : value), z.array(z.string()));

const fields = {
  denyCommands: textList.optional(),
  askCommands: textList.optional(),
  denyPaths: textList.optional(),
  askPaths: textList.optional(),
  denyReads: textList.optional(),
  /** Regular expressions that no added line may match, in the files of `in`, or in any. */
  denyContent: textList.optional(),
  in: textList.optional(),
  /** Each command of `require` must have passed, since the last change to a file, before one of `before` runs. */
  require: textList.optional(),
  before: textList.optional(),
  /** A regular expression that a commit's subject must match. */
  commitMessage: z.string().optional(),

  /** Paths and commands that the rule leaves alone. Such a command may also write the rule's paths. */
  except: textList.optional(),
  onBranch: textList.optional(),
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
