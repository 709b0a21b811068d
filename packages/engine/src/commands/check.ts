import { IdumbError } from "@idumb/core";
import { type AgentReader, checkCall, type Question } from "../actions/check.js";
import type { Group, Input } from "./spec.js";

const help = "Say what the guards would do with a shell command, a write or a read, and why. Runs nothing";

export function checkGroup(readAgents: AgentReader): Group {
  return {
    name: "check",
    help,
    slash: true,
    commands: [
      {
        name: "check",
        help,
        args: [{ name: "command", help: "The shell command, in quotes", text: true, optional: true }],
        options: [
          { name: "write", value: "path", help: "Judge a write to this file instead" },
          { name: "content", value: "text", help: "The whole text that --write would put there" },
          { name: "read", value: "path", help: "Judge a read of this file instead" },
          { name: "agent", value: "name", help: "The agent that would make the call. Default: build" },
        ],
        run: async (input, context) =>
          checkCall(context, readAgents, input.text("agent") ?? "build", questionIn(input)),
      },
    ],
  };
}

function questionIn(input: Input): Question {
  const [name, ...others] = ["command", "write", "read"].filter((one) => input.has(one));
  if (!name || others.length > 0) throw new IdumbError("usage", "Give one of a command, --write and --read.");
  if (input.has("content") && name !== "write") throw new IdumbError("usage", "--content goes with --write.");

  const text = input.text(name) ?? "";
  if (text.trim() === "") throw new IdumbError("usage", `The ${name === "command" ? name : "path"} is empty.`);

  if (name === "command") return { kind: "shell", command: text };
  return name === "read" ? { kind: "read", path: text } : { kind: "write", path: text, content: input.text("content") };
}
