export type Language = "javascript" | "python" | "go" | "rust";

export type Mark = "skipped" | "failing" | "only";

/** The hash of a name or a literal. Outlines are stored, so they hold these in the place of code. */
export type Term = number;

export interface Assertion {
  terms: Term[];
  /** It asks only that there is a value, such as `toBeDefined`. */
  isWeak?: boolean;
}

/** A function, or a test. */
export interface Routine {
  name: string;
  /** Without those that cannot fail. */
  assertions: Assertion[];
  /** The names of the functions that it calls. */
  calls: string[];
  terms: Term[];
  /** How many loops and tables of cases it has. */
  loops: number;
}

export interface TestCase extends Routine {
  /** The groups, class or modules around it. */
  suite: string;
  marks: Mark[];
}

export type Purpose = "tests" | "types" | "lint";

/** A script of package.json, a target of a Makefile, or a whole file of commands. */
export interface Script {
  name: string;
  runs: Purpose[];
  /** It runs a program that iDumb does not know, and that could check anything. */
  runsUnknown: boolean;
  /** Such as `|| true`. */
  looseners: string[];
}

export interface CheckConfig {
  scripts: Script[];
  /** What makes the check easier to pass by being there, such as an ignored test. */
  looseners: string[];
  /** What makes it easier to pass by going, such as `strict`. */
  demands: string[];
  /** What makes it easier to pass by falling, such as a threshold of coverage. */
  floors: Record<string, number>;
}

/** What one file contributes to the project's check, as plain JSON. */
export interface Outline {
  tests: TestCase[];
  helpers: Routine[];
  /** The terms outside every test, where a table of cases may be. */
  terms: Term[];
  /** The names that it imports from modules of test helpers. */
  imports: string[];
  config?: CheckConfig;
}

/** A side is undefined where there is no file. */
export interface OutlineChange {
  path: string;
  before: Outline | undefined;
  after: Outline | undefined;
}

export interface Weakening {
  kind: Mark | "removed" | "assertions" | "config";
  path: string;
  /** The test's name, or what was loosened. */
  subject: string;
}
