export interface Finding {
  code: string;
  message: string;
  fix: string;
  /** What makes it the same finding next time, where the message may change. */
  key?: string;
  /** The file in which a merge left its markers. */
  conflictIn?: string;
}
