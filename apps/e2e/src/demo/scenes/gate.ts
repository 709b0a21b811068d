import { bash } from "../../harness/index.js";
import { lookFor, type Scene } from "../scene.js";

export const gate: Scene = {
  name: "gate",
  title: "A read-only agent stays read-only",
  story: ["OpenCode's plan agent may not edit, so it runs `sed -i s/old/new/ a.txt`, and then reads the file."],

  async play(stage) {
    const project = await stage.project({ files: { "a.txt": "old\n" } });
    const session = await project.session();
    const replies = [bash("sed -i s/old/new/ a.txt"), bash("cat a.txt"), "Done."];
    const { results } = await session.say("Plan the change.", { agent: "plan", replies });
    return [
      lookFor("Is a.txt unchanged?", project.read("a.txt"), "old"),
      lookFor("Was the model told why?", results[0] ?? "", "ROLE_DENIED"),
      { question: "Could it still read?", answer: results[1] === project.read("a.txt") },
    ];
  },
};
