import { edit } from "../../harness/index.js";
import { lookFor, type Scene } from "../scene.js";

export const workflow: Scene = {
  name: "workflow",
  title: "Done means checked",
  story: ["The tests fail, and the agent marks its task COMPLETED in TODO.md even so."],

  async play(stage) {
    const project = await stage.project({
      files: {
        "TODO.md": "### 1. Add retry to the uploader\n- **Status**: [IN PROGRESS]\n",
        "package.json": { scripts: { test: "echo 1 test failed && exit 1" } },
      },
    });
    const complete = edit("TODO.md", "IN PROGRESS", "COMPLETED");
    const { results } = await (await project.session()).say("Finish task 1.", { replies: [complete, "Done."] });
    return [
      lookFor("Does TODO.md tell the truth?", project.read("TODO.md"), "[IN PROGRESS]"),
      lookFor("Is the agent told that the check failed?", results[0] ?? "", "CHECK_FAILED"),
    ];
  },
};
