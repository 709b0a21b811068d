import type { ChildProcess } from "node:child_process";
import { call, type Host, type Project, type Session, type Turn } from "../harness/index.js";
import { assertNoFault } from "./faults.js";
import { callAt, PROMPT, projectFiles } from "./workload.js";

const IDUMB_TOOLS = 5;

/** The workload, in a new process and project: one plain answer, then one turn of tool calls. */
export class Trial {
  private constructor(
    readonly project: Project,
    readonly child: ChildProcess,
    /** Until the process listens. It has been told of no project by then, so it has loaded no plugin. */
    readonly bootMs: number,
    private readonly hasIdumb: boolean,
  ) {}

  static async start(host: Host, hasIdumb: boolean, plugins: string[] = []): Promise<Trial> {
    const project = await host.project({ idumb: hasIdumb, plugins, files: projectFiles() });
    const started = performance.now();
    const { child } = (await host.server()).process;
    return new Trial(project, child, performance.now() - started, hasIdumb);
  }

  async greet(): Promise<{ session: Session; greeting: Turn }> {
    const session = await this.project.session();
    const greeting = await session.say("Hello");
    if (greeting.error) throw new Error(`The first answer failed: ${greeting.error}`);
    const offered = greeting.first.tools.filter((tool) => tool.startsWith("idumb_"));
    if (offered.length !== (this.hasIdumb ? IDUMB_TOOLS : 0))
      throw new Error(`iDumb's tools on offer were [${offered}].`);
    return { session, greeting };
  }

  /** The model waits for `onAsked` before each reply: one for each call, and the last. */
  async work(session: Session, calls: number, onAsked: () => void | Promise<void>): Promise<void> {
    const { error } = await session.say(PROMPT, {
      replies: async (_, index) => {
        await onAsked();
        const { tool, args } = callAt(this.project.root, index);
        return index < calls ? call(tool, args) : "Done.";
      },
    });
    if (error) throw new Error(`The turn of tool calls failed: ${error}`);
  }

  /** Ends the process. Throws unless every call was made, since a call that fails early would look fast. */
  async finish(session: Session, calls: number): Promise<void> {
    const states = (await session.messages()).flatMap(({ parts }) => parts.flatMap(({ state }) => state ?? []));
    const failed = states.find(({ status }) => status !== "completed");
    if (failed || states.length !== calls)
      throw new Error(`${states.length} of ${calls} calls were made: ${failed?.error}`);
    await this.project.host.release();
    await this.project.host.kill();
    assertNoFault(this.project.root);
  }
}

/** From the times at which the model was asked. */
export function msPerCall(askedAt: readonly number[]): number {
  return (Math.max(...askedAt) - Math.min(...askedAt)) / (askedAt.length - 1);
}
