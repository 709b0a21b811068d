import { Stopped } from "./announce.js";
import type { Feature } from "./feature.js";
import { Answered } from "./host/answers.js";
import type { LiveSession } from "./host/sessions.js";
import type { Hooks } from "./host/types.js";
import type { Runtime } from "./runtime.js";

type Callbacks = Required<Omit<Feature, "name" | "tools">>;
type Notice = "onCreated" | "onFirstAnswer" | "onReplied" | "onIdle";
type Result<Name extends keyof Callbacks> = NonNullable<Awaited<ReturnType<Callbacks[Name]>>>;
type Handler = { feature: string; run(...args: unknown[]): unknown };

/** Calls one callback on each feature that has it, in order. A fault in one is reported, and the others still run. */
export class Dispatch {
  private readonly features: Feature[] = [];
  private readonly handlers = new Map<keyof Callbacks, Handler[]>();

  constructor(private readonly runtime: Runtime) {}

  add(...features: Feature[]): void {
    this.features.push(...features);
    this.handlers.clear();
  }

  get tools(): Hooks["tool"] {
    return Object.assign({}, ...this.features.map(({ tools }) => tools));
  }

  /** Waits for each feature in turn, and gives what they returned. Rejects only with what is meant to reach the host. */
  async each<Name extends keyof Callbacks>(name: Name, ...args: Parameters<Callbacks[Name]>): Promise<Result<Name>[]> {
    const results: Result<Name>[] = [];
    for (const { feature, run } of this.handlersOf(name)) {
      try {
        const step = run(...args);
        const result = step instanceof Promise ? await step : step;
        if (result) results.push(result);
      } catch (error) {
        this.passOver(feature, error);
      }
    }
    return results;
  }

  /** As `each`, but the features after the first that returns something are not called. */
  async first<Name extends keyof Callbacks>(
    name: Name,
    ...args: Parameters<Callbacks[Name]>
  ): Promise<Result<Name> | undefined> {
    for (const { feature, run } of this.handlersOf(name)) {
      try {
        const result = await run(...args);
        if (result) return result as Result<Name>;
      } catch (error) {
        this.passOver(feature, error);
      }
    }
    return undefined;
  }

  /** Waits for none of them. */
  tell(name: Notice, session: LiveSession): void {
    for (const { feature, run } of this.handlersOf(name)) this.runtime.background(feature, () => run(session));
  }

  /** Reports a fault, and throws again an answer or a refusal. */
  passOver(step: string, error: unknown): void {
    if (error instanceof Answered || error instanceof Stopped) throw error;
    this.runtime.fault(step, error);
  }

  private handlersOf(name: keyof Callbacks): Handler[] {
    let handlers = this.handlers.get(name);
    if (!handlers) {
      handlers = this.features.flatMap((feature) => {
        const callback = feature[name] as Handler["run"] | undefined;
        return callback ? { feature: feature.name, run: callback.bind(feature) } : [];
      });
      this.handlers.set(name, handlers);
    }
    return handlers;
  }
}
