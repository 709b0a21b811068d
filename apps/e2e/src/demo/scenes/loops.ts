import { bash } from "../../harness/index.js";
import { lookFor, type Scene } from "../scene.js";

const PATIENCE = 20;

export const loops: Scene = {
  name: "loops",
  title: "A loop is noticed, and ended",
  story: [`The model runs the same failing command whatever it is told, up to ${PATIENCE} times.`],

  async play(stage) {
    const session = await (await stage.project()).session();
    const turn = await session.say("Show the config.", {
      replies: (_, step) => (step < PATIENCE ? bash("cat config.yml") : "Sorry."),
    });
    const requests = turn.requests.length;
    return [
      lookFor("Is the model told that it is looping?", turn.results[2] ?? "", "LOOP_DETECTED"),
      { question: "Is the turn ended early?", answer: requests < PATIENCE, evidence: [`${requests} model requests`] },
    ];
  },
};
