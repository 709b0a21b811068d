export interface Check {
  program: string;
  args: string[];
}

/** A check that was detected. Its paths use forward slashes. */
export interface ProjectCheck extends Check {
  /** Where it runs, from the project's root. */
  folder: string;
  /** The file in that folder that makes it this project's check. Without it, the program would look further up. */
  manifest?: string | undefined;
  /** The script of package.json that it runs. */
  script?: string | undefined;
}
