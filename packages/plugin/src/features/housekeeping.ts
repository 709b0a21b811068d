import { excerpt, plural } from "@idumb/core";
import { writeExport } from "../actions/export.js";
import { pruneSessions } from "../actions/retention.js";
import { validate } from "../actions/validate.js";
import type { Feature } from "../feature.js";
import type { Runtime } from "../runtime.js";

/** Validates the project when a session is created, and exports the session when it goes idle. No turn waits for it. */
export function housekeeping(runtime: Runtime): Feature {
  const { workspace, sessions } = runtime;
  /** Top-level sessions that have worked since their last export. */
  const unexported = new Set<string>();

  async function greet(session: string): Promise<void> {
    const { data } = await validate({ workspace, door: "slash", lineage: [session] }, false);
    const [first, ...more] = (data as { fresh: { message: string }[] }).fresh.filter(
      ({ message }) => !runtime.hasWarned(message),
    );
    const rest = more.length > 0 ? ` And ${plural(more.length, "more finding")}.` : "";
    if (first) void runtime.client.toast(`${excerpt(first.message, 300)}${rest} Run \`idumb validate\`.`, "warning");
    await pruneSessions(workspace, [session]);
  }

  async function markWorked(session: string): Promise<void> {
    unexported.add(await sessions.topOf(session));
  }

  async function flush(session: string): Promise<void> {
    if (unexported.delete(session)) await writeExport(workspace, session);
  }

  return {
    name: "validation and export",

    onRequest: ({ session }) => (unexported.has(session.id) ? undefined : markWorked(session.id)),

    onCreated: ({ id, parentId }) => !parentId && greet(id),
    onIdle: ({ id }) => flush(id),

    /** `opencode run` can exit before the idle event is delivered. */
    async dispose() {
      for (const session of unexported) await flush(session);
    },
  };
}
