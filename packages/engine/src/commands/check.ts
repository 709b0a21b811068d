import { type AgentReader, checkCommand } from "../actions/check.js";
import type { Group } from "./spec.js";

const help = "Say what the gate would do with a shell command, and why. Runs nothing";

export function checkGroup(readAgents: AgentReader): Group {
  return {
    name: "check",
    help,
    slash: false,
    commands: [
      {
        name: "check",
        help,
        args: [{ name: "command", help: "The shell command, in quotes", text: true }],
        options: [{ name: "agent", value: "name", help: "The agent that would run it. Default: build" }],
        run: (input, context) =>
          checkCommand(context, readAgents, input.text("agent") ?? "build", input.text("command") ?? ""),
      },
    ],
  };
}
