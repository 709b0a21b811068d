import { expect, test } from "vitest";
import { Stopped } from "./announce.js";
import { Dispatch } from "./dispatch.js";

function dispatchOf(...steps) {
  const [called, faults] = [[], []];
  const dispatch = new Dispatch({ fault: (feature, error) => faults.push(`${feature}: ${error.message}`) });
  for (const [at, step] of steps.entries()) {
    dispatch.add({ name: `feature ${at}`, route: step && (() => called.push(at) && step()) });
  }
  return { dispatch, called, faults };
}

const STEPS = [undefined, () => undefined, () => Promise.reject(new Error("broken")), async () => "one", () => "two"];

test("each gives every answer in order, and passes over a fault", async () => {
  const { dispatch, faults } = dispatchOf(...STEPS);
  expect(await dispatch.each("route")).toEqual(["one", "two"]);
  expect(faults).toEqual(["feature 2: broken"]);
});

test("first passes over a fault, and calls no feature after the one that answers", async () => {
  const { dispatch, called, faults } = dispatchOf(...STEPS);
  expect(await dispatch.first("route")).toBe("one");
  expect(called).toEqual([1, 2, 3]);
  expect(faults).toEqual(["feature 2: broken"]);
});

test.each(["each", "first"])("a refusal leaves %s, and is no fault", async (method) => {
  const { dispatch, called, faults } = dispatchOf(
    () => Promise.reject(new Stopped("No.")),
    () => "late",
  );
  await expect(dispatch[method]("route")).rejects.toThrow("No.");
  expect([called, faults]).toEqual([[0], []]);
});
