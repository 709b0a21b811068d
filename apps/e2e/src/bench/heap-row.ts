import type { Host } from "../harness/index.js";
import { type Engine, simulate } from "./simulate.js";
import type { HeapPoint } from "./simulation/job.js";
import { median } from "./stats.js";
import { figure, type Row } from "./table.js";

/** About what it costs to keep one session's id in a set. */
const MAX_BYTES_PER_SESSION = 50;

export async function heapRow(host: Host, engine: Engine, sessions: number): Promise<Row> {
  console.error(`Heap: ${figure(sessions)} sessions`);
  const scenario = { kind: "heap", sessions, history: 0, calls: 3, anchors: 5, tasks: 10 } as const;
  const points = await simulate<HeapPoint[]>(host, engine, scenario);
  const growth = bytesPerSession(points);
  return {
    measure: `Heap after ${figure(sessions)} sessions`,
    target: `flat (≤ ${MAX_BYTES_PER_SESSION} B a session)`,
    result: `${figure(growth)} B a session`,
    isMet: growth <= MAX_BYTES_PER_SESSION,
    detail: points.map((point) => `${figure(point.bytes / 2 ** 20, 2)} MB at ${figure(point.sessions)}`).join(", "),
  };
}

/** The median slope between any two points, which one odd collection cannot move. */
function bytesPerSession(points: readonly HeapPoint[]): number {
  return median(
    points.flatMap((from, at) =>
      points.slice(at + 1).map((to) => (to.bytes - from.bytes) / (to.sessions - from.sessions)),
    ),
  );
}
