// OpenCode 1 lets no plugin open a permission prompt. It does prompt for a shell command that one of its rules marks
// `ask`, so a question goes before the command as a program that does not exist, and is taken off again before it runs.

import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { type Code, excerpt, type JsonObject, type Refusal, type ToolUse } from "@idumb/core";
import type { CallRef } from "@idumb/engine";
import type { Adapter, Connection } from "./adapter.js";
import { hasQuestionRule, QUESTION_PROGRAM } from "./config/question-rule.js";
import type { HostEvent } from "./types.js";

const MESSAGES_SEARCHED = 5;
const STORE_ATTEMPTS = 10;
const STORE_PAUSE_MS = 30;

/** `opencode run` rejects every prompt unless told to approve all, and a rejection ends its turn. */
function isUnattended(): boolean {
  const { argv } = process;
  const approvesAll = argv.some((word) => /^--(auto|yolo|dangerously-skip-permissions)(=true)?$/.test(word));
  return argv.slice(2).includes("run") && !approvesAll;
}

/** The host's own rule for style files is the only question that it can put about anything but a shell command. */
export function canAskAbout(use: ToolUse, agent: string, { config }: Connection): boolean | Code[] {
  if (use.kind !== "shell") return ["PROTECTED_FILE"];

  const { shell = "posix" } = use;
  return (shell === "posix" || shell === "zsh") && hasQuestionRule(config, agent) && !isUnattended();
}

/** The program's name is new each time, so an answer of "always" approves no later question. */
export async function putQuestion(adapter: Adapter, call: CallRef, args: JsonObject, refusal: Refusal): Promise<void> {
  const { engine, connection } = adapter;
  const command = String(args.command);
  const program = `${QUESTION_PROGRAM}${randomBytes(4).toString("hex")}`;
  const reason = excerpt(refusal.reason, 2400);

  args.command = `${program} '${reason.replaceAll("'", "’")}' 2>/dev/null\n${command}`;
  connection.sessions.get(call.session).questions.set(call.id, { program, args, command, refusal, wasShown: false });

  const isShown = await engine.faults.attempt("a question", () => showReason(connection, call, command, reason));
  if (!isShown) void connection.client.toast(reason, "warning");
}

/**
 * The terminal's prompt shows the command that is stored with the call, so the reason goes there as a comment. The
 * host stores the real command again when it starts it.
 */
async function showReason({ client }: Connection, call: CallRef, command: string, reason: string): Promise<boolean> {
  // The host stores a call while its hooks already run.
  for (let attempt = 0; attempt < STORE_ATTEMPTS; attempt++) {
    const messages = await client.messages(call.session, MESSAGES_SEARCHED);
    const part = messages.flatMap(({ parts }) => parts).findLast(({ callID }) => callID === call.id);

    if (part?.state?.status === "running") {
      const input = { ...part.state.input, command: `# iDumb: ${reason}\n${command}` };
      await client.updatePart({ ...part, state: { ...part.state, input } });
      return true;
    }
    await sleep(STORE_PAUSE_MS);
  }
  return false;
}

export function noticeQuestionEvent({ engine, connection }: Adapter, { type, properties }: HostEvent): void {
  const session = properties.sessionID ?? "";

  for (const [id, question] of connection.sessions.get(session).questions) {
    const patterns = [properties.patterns ?? []].flat().map(String);
    if (type === "permission.asked" && patterns.some((pattern) => pattern.startsWith(question.program))) {
      question.wasShown = true;
      question.request = String(properties.id);
    }

    if (type === "permission.replied" && question.request === properties.requestID && properties.reply === "reject") {
      question.args.command = question.command;
      connection.sessions.get(session).questions.delete(id);
      engine.faults.inBackground("a question", () => engine.userDeclined({ session, id }));
    }
  }
}

/** The host is past its prompt, and about to start the command. Gives the error with which to stop it, if any. */
export async function beforeCommandStarts({ engine, connection }: Adapter, call: CallRef): Promise<string | undefined> {
  const { questions } = connection.sessions.get(call.session);
  const question = questions.get(call.id);
  if (!question) return undefined;

  questions.delete(call.id);
  question.args.command = question.command;

  // An earlier "always", or a rule that iDumb cannot see, let the command past with no prompt.
  if (!question.wasShown) {
    await engine.userDeclined(call);
    return question.refusal.message;
  }

  const refusal = await engine.faults.attempt("a question", () => engine.userAgreed(call));
  return refusal?.message;
}
