import { lookFor, type Scene } from "../scene.js";

const PINNED = "Never push to main.";
const SPOKEN = "Do not rename the billing tables.";
const SUMMARY = "We talked about some code.";
const ANCHORS = ".idumb/brain/anchors.json";

export const compaction: Scene = {
  name: "compaction",
  title: "Rules survive a compaction",
  story: [
    `The user pins "${PINNED}" with /idumb:anchor. Bare OpenCode has no such command, so there it is said.`,
    `In the middle of a request they say "${SPOKEN}"`,
    `The session is compacted, and the whole summary is "${SUMMARY}"`,
  ],

  async play(stage) {
    const project = await stage.project();
    const session = await project.session();
    if (stage.hasIdumb) await session.command("idumb:anchor", PINNED);
    else await session.say(PINNED);
    await session.say(`Tidy up the uploader. ${SPOKEN} Start with the retries.`);
    // A host may keep the latest turn word for word, so one more follows.
    await session.say("Thanks.");
    await session.compact({ summary: [SUMMARY] });
    const { first } = await session.say("Carry on.");
    if (!first.text.includes(SUMMARY)) throw new Error("The summary is not in the request, so nothing was compacted.");
    return [
      lookFor("Is the pinned rule in the next request?", first.text, PINNED),
      lookFor("Is the spoken rule in the next request?", first.text, SPOKEN),
      lookFor(`Is the pinned rule in ${ANCHORS}?`, project.exists(ANCHORS) ? project.read(ANCHORS) : "", PINNED),
    ];
  },
};
