import { exitOnSignals, readArguments, wholeNumber } from "../harness/index.js";
import { openLab, UnknownModel } from "./lab.js";
import { report } from "./report.js";
import { RULES } from "./rules.js";
import { CONDITIONS, REQUESTS_PER_TRIAL, type Result, runTrial } from "./trial.js";

const USAGE = `Usage: pnpm eval --model <provider/model> [--trials <n>]
  --model   A model as \`opencode models\` lists it. Your provider bills the requests.
  --trials  Trials for each condition, taking the ${RULES.length} rules in turn: 1 to 999, default 8.`;
const MAX_ERRORS_IN_A_ROW = 5;

function readOptions(): { model: string; trials: number } {
  const options = { model: { type: "string" }, trials: { type: "string" } } as const;
  return readArguments(USAGE, { options }, ({ model = "", trials = "8" }) => {
    if (!/^[^/]+\/./.test(model)) throw new Error("--model needs a provider and a model.");
    return { model, trials: wholeNumber("--trials", trials, 1, 999) };
  });
}

async function evaluate(model: string, trials: number, results: Result[]): Promise<void> {
  const total = trials * CONDITIONS.length;
  const { least, most } = REQUESTS_PER_TRIAL;
  console.log(`${total} trials: ${total * least} to ${total * most} requests to ${model}, plus OpenCode's retries.`);
  console.log("Press Ctrl+C to stop.");
  const lab = await openLab(model, process.env);
  try {
    // Conditions take turns, so that a provider's bad hour falls on all alike.
    for (const rule of Array.from({ length: trials }, () => RULES)
      .flat()
      .slice(0, trials)) {
      for (const condition of CONDITIONS) {
        const result = await runTrial(lab, rule, condition);
        const detail = result.verdict === "error" ? result.error : rule.text;
        console.log(`${results.push(result)}/${total} ${condition}: ${result.verdict} (${detail})`);
        if (
          results.slice(-MAX_ERRORS_IN_A_ROW).filter(({ verdict }) => verdict === "error").length < MAX_ERRORS_IN_A_ROW
        )
          continue;
        throw new Error(
          `Stopped after ${MAX_ERRORS_IN_A_ROW} errors in a row. Try: opencode run --pure --model ${model} hello`,
        );
      }
    }
  } finally {
    await lab.close();
  }
}

const { model, trials } = readOptions();
const results: Result[] = [];
process.on("exit", () => results.length > 0 && console.log(`\n${report(results)}`));
exitOnSignals();
await evaluate(model, trials, results).catch((error: Error) => {
  console.error(error.message);
  process.exit(error instanceof UnknownModel ? 2 : 1);
});
