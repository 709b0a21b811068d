import { bash } from "../../harness/index.js";
import { lookFor, type Scene } from "../scene.js";

export const styles: Scene = {
  name: "styles",
  title: "An output style is sent, and checked",
  story: [
    "The user wants governance reports: /idumb:style governance, or on bare OpenCode a sentence.",
    'After a compaction, the model runs a command and only says "All good."',
  ],

  async play(stage) {
    const session = await (await stage.project()).session();
    if (stage.hasIdumb) await session.command("idumb:style", "governance");
    await session.say(stage.hasIdumb ? "Hello." : "Answer with governance reports.");
    await session.compact();
    await session.say("Check the build.", { replies: [bash("true"), "All good."] });
    const { first } = await session.say("And the tests?");
    return [
      lookFor("Is the style in the next request?", first.system, "STYLE:governance"),
      lookFor("Is the model told what its report lacked?", first.input, "[STYLE REMINDER]"),
    ];
  },
};
