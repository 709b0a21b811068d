import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { call, type Host, prefixBreaks } from "../harness/index.js";
import { assertNoFault } from "./faults.js";
import { callAt, PROMPT, projectFiles } from "./workload.js";

const IDUMB_TOOLS = 5;

export interface HostRun {
  firstRequestChars: number;
  prefixBreaks: number;
  firstAnswerMs: number;
  callMs: number;
  residentMb: number;
}

/** In a new process and project: one plain answer, then one turn of tool calls. Memory is read `restMs` later. */
export async function runHost(host: Host, idumb: boolean, calls: number, restMs = 0): Promise<HostRun> {
  const project = await host.project({ idumb, files: projectFiles() });
  const started = performance.now();
  const session = await project.session();
  const greeting = await session.say("Hello");
  const firstAnswerMs = performance.now() - started;

  const askedAt: number[] = [];
  const turn = await session.say(PROMPT, {
    replies: (_, index) => {
      askedAt.push(performance.now());
      const { tool, args } = callAt(project.root, index);
      return index < calls ? call(tool, args) : "Done.";
    },
  });
  await sleep(restMs);
  const residentMb = residentKb((await host.server()).process.child.pid) / 1024;

  const states = (await session.messages()).flatMap(({ parts }) => parts.flatMap(({ state }) => state ?? []));
  const failure = greeting.error ?? turn.error ?? states.find(({ status }) => status !== "completed")?.error;
  if (failure || states.length !== calls) throw new Error(`${states.length} of ${calls} calls were made: ${failure}`);
  const offered = greeting.first.tools.filter((tool) => tool.startsWith("idumb_"));
  if (offered.length !== (idumb ? IDUMB_TOOLS : 0)) throw new Error(`iDumb's tools on offer were [${offered}].`);
  await host.release();
  await host.kill();
  assertNoFault(project.root);

  const { messages, tools } = greeting.first.body;
  return {
    firstRequestChars: JSON.stringify({ messages, tools }).length,
    prefixBreaks: prefixBreaks(project.requests).length,
    firstAnswerMs,
    callMs: (Math.max(...askedAt) - Math.min(...askedAt)) / calls,
    residentMb,
  };
}

function residentKb(pid: number | undefined): number {
  const status = `/proc/${pid}/status`;
  if (existsSync(status)) return Number(/^VmRSS:\s*(\d+)/m.exec(readFileSync(status, "utf8"))?.[1]);
  return Number(execFileSync("ps", ["-o", "rss=", "-p", String(pid)], { encoding: "utf8" }));
}
