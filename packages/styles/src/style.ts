export interface Style {
  name: string;
  description: string;
  source: "project" | "claude-project" | "user" | "claude-user" | "built-in" | "agent";
  path?: string;
  body: string;
  /** False only when the style says so. */
  keepCodingInstructions: boolean;
  mode: "global" | "agent";
  compatibility: string[];
  sections: string[];
  /** `concise`, `moderate`, `comprehensive`, or the author's own words. */
  length?: string;
  tone?: string;
  maxSentences?: number;
}
