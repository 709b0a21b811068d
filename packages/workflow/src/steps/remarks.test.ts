import fc from "fast-check";
import { expect, test } from "vitest";
import { remarksAbout } from "./remarks.js";

const task = { number: 3, title: "Retry uploads" };

test("what names only other tasks is left out, and a repeat is kept once", () => {
  const chat = [
    "go on",
    "Task 31 is blue",
    "Tasks 2 and 3 share a client",
    "Unlike task 2, the uploader waits",
    "go on",
  ];

  expect(remarksAbout(task, chat)).toEqual([
    "- Tasks 2 and 3 share a client",
    "- Unlike task 2, the uploader waits",
    "- go on",
  ]);
});

test("old remarks about the task outlast a long chat, even from deep in a long message", () => {
  const chatter = Array.from({ length: 500 }, (_, index) => `Rename button ${index} in the menu.`);
  const chat = ["For #3, five at most.", `${chatter.join(" ")} The uploader needs jitter. Thanks.`, ...chatter];

  const remarks = remarksAbout(task, chat);
  expect(remarks.slice(0, 2)).toEqual(["- For #3, five at most.", "- The uploader needs jitter."]);
  expect(remarks.at(-1)).toBe("- Rename button 499 in the menu.");
});

test("the remarks never pass their budget", () => {
  const message = fc.tuple(fc.string({ unit: "binary" }), fc.nat(600)).map(([text, times]) => text.repeat(times));

  fc.assert(
    fc.property(fc.array(message), (chat) => remarksAbout(task, chat).join("\n").length <= 4000),
    { seed: 1, numRuns: 50 },
  );
});
