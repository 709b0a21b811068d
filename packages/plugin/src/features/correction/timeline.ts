import { readFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { type Checkpoint, escapeMarkers, excerpt, frame, IdumbError, maskSecrets, plural } from "@idumb/core";
import { addCheckpoint } from "../../actions/checkpoints.js";
import type { Timeline } from "../../actions/context.js";
import { delegationsOf } from "../../actions/log/sessions.js";
import { boardOf } from "../../actions/tasks/board.js";
import { takeBackSteps } from "../../actions/tasks/rewound.js";
import type { Feature } from "../../feature.js";
import { typedText } from "../../host/messages.js";
import { revertAfter } from "../../host/revert.js";
import type { Message } from "../../host/types.js";
import type { Runtime } from "../../runtime.js";
import { checkIn } from "../work.js";
import { forgetInstructions } from "./contradictions.js";

/** What the user decided must not be undone with the agent's work. */
const KEPT_FILES = [".idumb/brain/anchors.json", ".idumb/brain/config.json"];

/** A top-level session's conversation, as something to mark and return to. */
export function timelineOf(runtime: Runtime, session: string, isInTurn: boolean): Timeline {
  const { client, workspace } = runtime;

  async function keepingUsersFiles<T>(work: () => Promise<T>): Promise<T> {
    const read = (path: string): Promise<string | undefined> =>
      readFile(join(workspace.root, path), "utf8").catch(() => undefined);
    return workspace.storage.withLock("anchor-book", async () => {
      const before = await Promise.all(KEPT_FILES.map(read));
      try {
        return await work();
      } finally {
        for (const [at, path] of KEPT_FILES.entries()) {
          const text = before[at];
          if (text !== undefined && text !== (await read(path))) await workspace.storage.write(path, text);
        }
      }
    });
  }

  async function reopenTasks(dropped: readonly Message[]): Promise<string[]> {
    const parts = new Set<string | undefined>(dropped.flatMap((message) => message.parts.map(({ id }) => id)));
    const undone = (await delegationsOf(workspace, session)).filter(({ partId }) => parts.has(partId));
    // With no timeline, the statuses that go back make no checkpoints.
    return takeBackSteps({ workspace, door: "slash", lineage: [session] }, undone);
  }

  return {
    async mark(label) {
      const recent = await client.messages(session, 10);
      // In a turn, a later user message is one that waits in the queue.
      const message = recent.findLast(({ info }) => !isInTurn || info.role === "assistant");
      return message && addCheckpoint(workspace, session, message.info.id, label);
    },

    async rewind(checkpoint, isConversationOnly) {
      if (await client.isBusy(session))
        throw new IdumbError("refused", "The session is busy. Press Escape, then rewind.");
      const messages = await client.messages(session);
      const at = messages.findIndex(({ info }) => info.id === checkpoint.message);
      const [kept, ...dropped] = at < 0 ? [] : messages.slice(at);
      if (!kept) throw new IdumbError("refused", `Checkpoint ${checkpoint.number} was undone with its message.`);
      const steps = dropped.flatMap(({ parts }) => parts.filter(({ type }) => type === "step-start"));
      if (!dropped.some(({ info }) => info.role === "assistant"))
        return `Nothing has happened since checkpoint ${checkpoint.number}.`;
      const canRestore = steps.every(({ snapshot }) => snapshot) && runtime.config.snapshot !== false && runtime.hasGit;
      if (!canRestore && !isConversationOnly) {
        const why = runtime.hasGit ? "snapshots are off in its config" : "this is no git repository";
        const how = `/idumb:rewind ${checkpoint.number} --conversation-only`;
        throw new IdumbError(
          "refused",
          `OpenCode cannot restore the files, since ${why}. Nothing was changed. To rewind the conversation alone: ${how}`,
        );
      }

      const restored = (await keepingUsersFiles(() => revertAfter(client, kept, dropped)))
        .map((path) => relative(workspace.root, path))
        .filter((path) => !KEPT_FILES.includes(path));
      // What a workflow command wrote to TODO.md is in no snapshot, while its agent's part of the status is.
      if (restored.includes(".opencode/specs/state.json"))
        await runtime.guard("the rewind", () => boardOf(workspace).fix());
      const reopened = (canRestore && (await runtime.guard("the rewind", () => reopenTasks(dropped)))) || [];
      forgetInstructions(runtime.sessions.get(session));
      const text = frame("REWIND", escapeMarkers(noteOf(checkpoint, dropped, restored, canRestore)));
      await client.promptAsIs(session, { noReply: true, parts: [{ type: "text", text, synthetic: true }] });
      const files = canRestore ? `${plural(restored.length, "file")} restored` : "Files were left as they are";
      return [
        `Returned to checkpoint ${checkpoint.number}: ${checkpoint.label}`,
        `${files}. Anchors and commits stay.`,
        ...reopened,
      ].join("\n");
    },
  };
}

/** Records a checkpoint when a test or a build passes. */
export function checkpoints(runtime: Runtime): Feature {
  async function passed(
    session: string,
    { command, isMasked }: { command: string; isMasked?: boolean },
  ): Promise<void> {
    if (isMasked || (await runtime.sessions.parentOf(session))) return;
    await timelineOf(runtime, session, true).mark(`${command} passed`);
  }

  return {
    name: "checkpoints",

    afterTool(call, { metadata }) {
      const check = metadata?.exit === 0 && checkIn(call);
      return check ? passed(call.session.id, check) : undefined;
    },

    async onReturn({ work: { check }, record, isBackground }) {
      if (check?.exit === 0 && !check.isOutdated && !isBackground) await passed(record.session, check);
      return undefined;
    },
  };
}

function noteOf(
  { label }: Checkpoint,
  dropped: readonly Message[],
  restored: readonly string[],
  canRestore: boolean,
): string {
  const failures = dropped.flatMap(({ parts }) =>
    parts.flatMap(({ tool, state }) => {
      if (!state || (state.status !== "error" && !state.metadata?.exit)) return [];
      const last =
        (state.error ?? state.output ?? "")
          .trim()
          .split("\n")
          .at(state.error ? 0 : -1) ?? "";
      return `${excerpt(String(state.input.command ?? state.input.filePath ?? tool), 100)}: ${excerpt(last, 120)}`;
    }),
  );
  const section = (heading: string, items: readonly string[], max: number): string[] =>
    items.length > 0 ? [heading, ...[...new Set(items)].slice(-max).map((item) => `- ${item}`)] : [];
  return maskSecrets(
    [
      `The user returned to a checkpoint (${label}). What followed was dropped${canRestore ? " and undone" : ", but its changes to files remain"}. Do not simply try it again.`,
      ...section(
        "Asked then:",
        dropped
          .map(typedText)
          .filter(Boolean)
          .map((text) => excerpt(text, 160)),
        3,
      ),
      ...section("Changed then:", restored, 10),
      ...section("Failed then:", failures, 5),
    ].join("\n"),
  );
}
