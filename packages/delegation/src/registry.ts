import { randomBytes } from "node:crypto";
import { type Delegation, isRunning, processStatusOf, stampsAt, type Workspace } from "@idumb/core";

const MAX_RECORDS = 500;
/** The start time tells this process from an earlier one that had its id. */
const STARTED = Math.round(performance.timeOrigin);

type Request = Pick<Delegation, "session" | "callId" | "target" | "description"> & {
  /** From the top-level agent to the caller. */
  callers: readonly string[];
};

export function newDelegation({ callers, ...request }: Request, timeoutSeconds: number, now: Date): Delegation {
  return {
    id: `sess_${Math.floor(now.getTime() / 1000)}_${randomBytes(3).toString("hex")}`,
    ...request,
    caller: callers.at(-1) ?? "",
    depth: callers.length,
    chain: [...callers, request.target],
    deadline: new Date(now.getTime() + timeoutSeconds * 1000).toISOString(),
    status: "running",
    owner: thisProcess(),
    ...stampsAt(now),
  };
}

/** The latest 500 delegations under one top-level session. */
export class Registry {
  constructor(
    private readonly workspace: Workspace,
    private readonly session: string,
  ) {}

  /** Oldest first. What a dead process left running reads as interrupted. */
  async list(): Promise<Delegation[]> {
    const { delegations } = await this.workspace.session(this.session).delegations.read();
    const interrupted = { status: "interrupted", code: "INTERRUPTED" } as const;
    return delegations.map((one) =>
      one.status === "running" && !isAlive(one.owner) ? { ...one, ...interrupted } : one,
    );
  }

  /** Stores the record as it is when the lock is won, so that saves need no order. */
  async save(delegation: Delegation): Promise<void> {
    await this.workspace.session(this.session).delegations.update((file) => {
      const saved = { ...delegation, modifiedAt: new Date().toISOString() };
      const at = file.delegations.findIndex(({ id }) => id === saved.id);
      const all = at < 0 ? [...file.delegations, saved] : file.delegations.with(at, saved);
      const isKept = ({ status }: Delegation, index: number): boolean =>
        status === "running" || index >= all.length - MAX_RECORDS;
      return { ...file, delegations: all.filter(isKept) };
    });
  }
}

/** The last field is the system's own start time, where it tells one, by which other processes know this one. */
function thisProcess(): string {
  return `${process.pid}:${STARTED}:${processStatusOf(process.pid)?.started ?? ""}`;
}

function isAlive(owner = ""): boolean {
  const [pid, started, systemStart] = owner.split(":");

  // The TUI runs the server in a thread, which starts later than its own.
  if (Number(pid) === process.pid) return Number(started) >= STARTED;

  return isRunning(Number(pid), systemStart || undefined);
}
