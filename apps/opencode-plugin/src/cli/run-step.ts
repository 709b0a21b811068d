import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { excerpt, IdumbError } from "@idumb/core";
import { type Command, type Context, type Group, Input, type JobOutcome, type Outcome } from "@idumb/engine";
import { COMMAND_GROUPS, STEP_REPORT_VARIABLE, STEP_WORDS_VARIABLE } from "@idumb/plugin";
import { judgeHost, type Major, runOpenCode } from "../doctor/host.js";
import { checkLoaded } from "../doctor/loaded.js";
import { optionsFor } from "../doctor/programs.js";

/** Such as `anthropic/claude-x#high`. On Windows the name passes through a shell, so nothing else is let in. */
const MODEL_NAME = /^\w[\w.-]*\/[\w.:@#/+~-]+$/;

/** `idumb run <step> <n> [words]`: a workflow step for scripts, since only a running OpenCode can carry one out. */
export function runGroup(): Group {
  const steps = COMMAND_GROUPS.filter(({ slash, cli }) => slash === "alias" && cli === false);

  return {
    name: "run",
    help: "Run a workflow step in OpenCode, and exit with 0 only if it succeeds",
    slash: false,
    commands: steps.flatMap(({ commands }) => commands).map(runCommandFor),
  };
}

function runCommandFor(step: Command): Command {
  return {
    name: `run ${step.name}`,
    help: step.help,
    args: step.args ?? [],
    options: [{ name: "model", value: "provider/model", help: "Default: the one that OpenCode would use" }],
    run: (input, context) => runStep(step, input, context),
  };
}

async function runStep(step: Command, input: Input, context: Context): Promise<Outcome> {
  const model = input.text("model");
  if (model !== undefined && !MODEL_NAME.test(model)) {
    throw new IdumbError("usage", `--model takes provider/model, not "${excerpt(model, 60)}".`);
  }

  // This only checks the task, so a step that cannot begin is refused before OpenCode starts.
  const { delegate } = await step.run(new Input({ n: input.text("n"), words: input.text("words") }), context);
  if (delegate?.job.kind !== "step") throw new IdumbError("usage", `${step.name} is no step of a task.`);
  const { task, words = "" } = delegate.job;

  const major = await supportedHost(context);
  const modelArgs = model === undefined ? [] : ["--model", model];
  const commandArgs =
    major === 1 ? ["--command", `idumb:${step.name}`, String(task)] : ["--standalone", `/idumb:${step.name} ${task}`];

  context.onProgress?.(`OpenCode ${major}: ${delegate.description}`);
  const { isSuccess, text } = await runReporting(["run", ...modelArgs, ...commandArgs], words, context);

  return { text, data: { ok: isSuccess, step: step.name, task, message: text }, isFinding: !isSuccess };
}

/** Without iDumb, OpenCode would hand the command to the model, and nothing would be checked. */
async function supportedHost(context: Context): Promise<Major> {
  const { check, major } = judgeHost(await runOpenCode(["--version"], optionsFor(context)));
  if (major === undefined) throw new IdumbError("refused", `OpenCode: ${check.message}. ${check.fix}`);

  const loaded = await checkLoaded(major, process.cwd(), context.signal);
  if (loaded.fix) throw new IdumbError("refused", `${loaded.message}. Run \`idumb doctor\`.`);

  return major;
}

/** OpenCode's exit code says nothing of the step, so the plugin writes how it ended into a file. */
async function runReporting(args: string[], words: string, { signal }: Context): Promise<JobOutcome> {
  const folder = await mkdtemp(join(tmpdir(), "idumb-run-"));
  const path = join(folder, "report.json");

  try {
    const cwd = process.cwd();
    const env = { [STEP_REPORT_VARIABLE]: path, [STEP_WORDS_VARIABLE]: words, PWD: cwd };
    const { stderr } = await runOpenCode(args, { cwd, env, ...(signal && { signal }) });
    signal?.throwIfAborted();

    const report = await readFile(path, "utf8").catch(() => undefined);
    if (report !== undefined) return JSON.parse(report);

    return {
      isSuccess: false,
      text: `OpenCode ended before the step did. Its last words:\n${stderr.slice(-2000).trim()}`,
    };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
