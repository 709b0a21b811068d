// What @idumb/anchors has released. Each line must go on compiling: see ../README.md.
import * as now from "@idumb/anchors";
import type { Anchor, AnchorType, Priority, Staleness, Workspace } from "@idumb/core";
import type { Holds, IsCompatible } from "./compatible.js";

export const anchorBlock: (anchors: readonly Listed[], budgetChars: number) => AnchorBlock = now.anchorBlock;
export const AnchorBook: new (
  workspace: Workspace,
  lineage?: readonly string[],
) => {
  shelves: (onUnreadable?: (error: unknown) => void) => Promise<Shelves>;
  list: (now?: Date) => Promise<Listed[]>;
  pin: (request: PinRequest) => Promise<Pin>;
  remove: (id: string, by: Author) => Promise<Scoped>;
  confirm: (id: string, by: Author) => Promise<Scoped>;
} = now.AnchorBook;
export const compactionBrief: (standing: Standing, others: readonly string[]) => string = now.compactionBrief;
export const withCheckpoint: (summary: string, standing: Standing) => string = now.withCheckpoint;
export const withoutEchoes: (text: string) => string = now.withoutEchoes;
export const planPin: (shelves: Shelves, request: PinRequest, now: Date) => Pin = now.planPin;
export const inForce: (shelves: Shelves) => Scoped[] = now.inForce;
export const isRecord: (anchor: Pick<Anchor, "type">) => boolean = now.isRecord;
export const withStaleness: (anchor: Scoped, now: Date, staleAfterHours: number) => Listed = now.withStaleness;
export const pastedSpans: (message: string) => {
  start: number;
  end: number;
}[] = now.pastedSpans;
export const proseOf: (message: string) => string = now.proseOf;
export const recallWords: (messages: readonly string[], budgetChars: number) => string = now.recallWords;
export const sentencesOf: (prose: string) => string[] = now.sentencesOf;

export type Types = [
  Holds<IsCompatible<AnchorBlock, now.AnchorBlock>>,
  Holds<IsCompatible<Standing, now.Standing>>,
  Holds<IsCompatible<Pin, now.Pin>>,
  Holds<IsCompatible<PinRequest, now.PinRequest>>,
  Holds<IsCompatible<Listed, now.Listed>>,
  Holds<IsCompatible<Scope, now.Scope>>,
  Holds<IsCompatible<Scoped, now.Scoped>>,
  Holds<IsCompatible<Shelves, now.Shelves>>,
];

interface AnchorBlock {
  text: string;
  shown: Listed[];
  omitted: number;
  isOverBudget: boolean;
}
interface Standing {
  anchors: readonly Anchor[];
  style: string;
  task?: string | undefined;
  delegations: readonly string[];
}
interface Pin {
  anchor: Scoped;
  change: "added" | "updated" | "kept";
  superseded: Scoped[];
}
interface PinRequest {
  text: string;
  author: Anchor["author"];
  scope?: Scope | undefined;
  type?: AnchorType | undefined;
  priority?: Priority | undefined;
  reason?: string | undefined;
  topic?: string | undefined;
  denyCommands?: string[] | undefined;
  denyPaths?: string[] | undefined;
}
type Listed = Scoped & Staleness;
type Scope = (typeof SCOPES)[number];
type Scoped = Anchor & {
  scope: Scope;
};
type Shelves = Record<Scope, readonly Anchor[]>;
type Author = Anchor["author"];
declare const SCOPES: readonly ["project", "local", "session"];
