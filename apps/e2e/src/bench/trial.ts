import type { ChildProcess } from "node:child_process";
import type { Host, Project, Session, Turn } from "../harness/index.js";
import { PROMPT, projectFiles, workCalls } from "./workload.js";

const IDUMB_TOOLS = 5;
const LOG = ".idumb/logs/idumb.log";

/** The workload, in a new process and project: one plain answer, then one turn of tool calls. */
export class Trial {
  private constructor(
    private readonly host: Host,
    readonly project: Project,
    readonly child: ChildProcess,
    /** Until the process listens. It has been told of no project by then, so it has loaded no plugin. */
    readonly bootMs: number,
    readonly hasIdumb: boolean,
  ) {}

  static async start(host: Host, hasIdumb: boolean, options?: Parameters<Host["project"]>[0]): Promise<Trial> {
    const project = await host.project({ idumb: hasIdumb, files: projectFiles(), ...options });

    const startedAt = performance.now();
    const { child } = (await host.server()).process;
    return new Trial(host, project, child, performance.now() - startedAt, hasIdumb);
  }

  async greet(): Promise<{ session: Session; greeting: Turn }> {
    const session = await this.project.session();
    const greeting = await session.say("Hello");
    if (greeting.error) throw new Error(`The first answer failed: ${greeting.error}`);

    const offered = greeting.first.tools.filter((tool) => tool.startsWith("idumb_"));
    const expected = this.hasIdumb ? IDUMB_TOOLS : 0;
    if (offered.length !== expected) throw new Error(`iDumb's tools on offer were [${offered}].`);

    return { session, greeting };
  }

  /**
   * The model waits for `onAsked` before each reply: one for each call, and the last. Throws unless every call did
   * its work, since a call that fails early would look fast.
   */
  async work(session: Session, onAsked: () => Promise<void>): Promise<void> {
    const calls = workCalls();
    const { error, results } = await session.say(PROMPT, {
      replies: async (_, index) => {
        await onAsked();
        return calls[index]?.reply ?? "Done.";
      },
    });
    if (error) throw new Error(`The turn of tool calls failed: ${error}`);

    const failed = calls.findIndex(({ success }, index) => !success.test(results[index] ?? ""));
    if (failed >= 0) throw new Error(`Call ${failed + 1} failed: ${results[failed]}`);
  }

  /** Ends the process. Throws if iDumb logged a fault, since a hook that gave up early would look fast too. */
  async finish(): Promise<void> {
    await this.host.release();
    await this.host.kill();

    const log = this.project.exists(LOG) ? this.project.read(LOG) : "";
    if (/^\S+ (WARN|ERROR) /m.test(log)) throw new Error(`iDumb logged a fault:\n${log.slice(0, 3000)}`);
  }
}
