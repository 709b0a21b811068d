import * as engine from "@idumb/engine";
import { COMMAND_GROUPS } from "./commands.js";

/** @deprecated Use `Context` from `@idumb/engine`, where `door` is `invokedVia`. */
export interface Context extends Omit<engine.Context, "invokedVia" | "board" | "styles"> {
  door: engine.Context["invokedVia"];
}

/** @deprecated Use `Outcome` from `@idumb/engine`. */
export interface Outcome extends Omit<engine.Outcome, "delegate"> {
  delegate?: Omit<engine.Delegate, "job">;
}

/** @deprecated Use `Command` from `@idumb/engine`. */
export interface Command extends Omit<engine.Command, "run"> {
  run(input: engine.Input, context: Context): Promise<Outcome>;
}

/** @deprecated Use `Group` from `@idumb/engine`. */
export interface Group extends Omit<engine.Group, "commands"> {
  commands: Command[];
}

/** @deprecated Use `COMMAND_GROUPS`. */
export const GROUPS: readonly Group[] = COMMAND_GROUPS.map((group) => ({
  ...group,
  commands: group.commands.map((command) => ({
    ...command,
    run: (input, context) => command.run(input, toEngineContext(context)),
  })),
}));

/** @deprecated Use `findAll` from `@idumb/engine`. */
export function findAll(context: Context): ReturnType<typeof engine.findAll> {
  return engine.findAll(toEngineContext(context));
}

function toEngineContext({ door, ...context }: Context): engine.Context {
  return { ...context, ...engine.openProject(context.workspace), invokedVia: door };
}
