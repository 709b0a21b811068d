/** A test or a check's settings, as it was before a call. */
export interface KeptFile {
  path: string;
  fingerprint: string;
  /** Undefined for a file that is not there, or that cannot be read. */
  text: string | undefined;
}

/** What it takes to tell, after a call, what the call did to the tests. */
export interface TestsBefore {
  /** The files that git could not give back: those that the call names, and those that are uncommitted. */
  files: KeptFile[];
  head: string | undefined;
  /** The call only runs checks or waits, so a change that it does not name is the user's. */
  isPassive: boolean;
}
