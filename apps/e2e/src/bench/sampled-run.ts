import { readFileSync } from "node:fs";
import { join } from "node:path";
import { bundleFolder } from "../harness/bundle.js";
import type { Host } from "../harness/index.js";
import { type Recording, timesPerCall } from "./samples.js";
import { Trial } from "./trial.js";

/** A second plugin, which profiles the process from the second user message to the third. */
function profilerWritingTo(path: string): string {
  return `
    import { writeFileSync } from "node:fs";
    import { Session } from "node:inspector";
    const inspector = new Session();
    const requestsAt = [];
    let messages = 0;
    let started;
    export const Profiler = async () => ({
      async "chat.params"() {
        if (messages === 2) requestsAt.push(performance.now() - started);
      },
      async "chat.message"() {
        if (++messages === 2) {
          inspector.connect();
          inspector.post("Profiler.enable");
          inspector.post("Profiler.setSamplingInterval", { interval: 100 });
          inspector.post("Profiler.start");
          started = performance.now();
        } else if (messages === 3) {
          inspector.post("Profiler.stop", (_, { profile }) =>
            writeFileSync(${JSON.stringify(path)}, JSON.stringify({ profile, requestsAt })));
        }
      },
    });`;
}

/** The milliseconds that each call spent in iDumb's code, inside the real host. A clock would count the host's too. */
export async function runSampled(host: Host, calls: number): Promise<number[]> {
  const path = join(host.home, "recording.json");
  const trial = await Trial.start(host, true, [profilerWritingTo(path)]);
  const { session } = await trial.greet();
  await trial.work(session, calls, () => undefined);
  await session.say("Thanks");
  await trial.finish(session, calls);
  const times = timesPerCall(JSON.parse(readFileSync(path, "utf8")) as Recording, bundleFolder());
  if (times.length !== calls || times.every((ms) => ms === 0))
    throw new Error(`The profile does not show iDumb in ${calls} calls.`);
  return times;
}
