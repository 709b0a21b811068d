import type { Step } from "@idumb/workflow";
import { taskNumberOf } from "../actions/tasks/board.js";
import { requestStep } from "../actions/tasks/steps.js";
import type { Argument, Command, Group } from "./spec.js";

const ARGUMENTS: Argument[] = [
  // People put a colon or a comma between the number and their words.
  { name: "n", help: "The task's number", fits: /^#?\d+(\.\d+)?[.,:]?$/ },
  { name: "words", help: "What the agent is to heed in this run", optional: true, text: true, verbatim: true },
];

function stepGroup(name: Step, help: string): Group {
  const run: Command["run"] = (input, context) => {
    const number = taskNumberOf((input.text("n") ?? "").replace(/[,:]$/, ""));
    return requestStep(context, name, number, input.text("words"));
  };

  return { name, help, slash: "alias", cli: false, commands: [{ name, help, args: ARGUMENTS, run }] };
}

export const stepGroups: Group[] = [
  stepGroup("research", "Have a task researched, and commit the report"),
  stepGroup("plan", "Have a task planned, or its plan revised, and commit the plan"),
  stepGroup("implement", "Have a task implemented, check it, and commit it"),
];
