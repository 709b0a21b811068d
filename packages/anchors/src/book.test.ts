import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Workspace } from "@idumb/core";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { AnchorBook, inForce } from "./index.js";

function open() {
  const root = mkdtempSync(join(tmpdir(), "idumb-anchors-"));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const workspace = new Workspace(root);
  const book = (...lineage) => new AnchorBook(workspace, lineage);
  return { workspace, cli: book(), top: book("top"), child: book("child", "top"), other: book("other") };
}
const user = (text, more = {}) => ({ text, author: "user", ...more });
const agent = (text, more = {}) => ({ text, author: "agent", ...more });
const texts = async (book) => (await book.list()).map((anchor) => anchor.content).sort();
const held = async (book) => inForce(await book.byScope());

test("defaults follow the author, and session anchors reach only subagents", async () => {
  const { cli, top, child, other } = open();
  expect((await top.pin(user("A"))).anchor).toMatchObject({ scope: "project", priority: "critical" });
  expect((await top.pin(agent("B"))).anchor).toMatchObject({ scope: "session", priority: "high" });
  await child.pin(agent("C"));
  expect(await Promise.all([top, child, other].map(texts))).toEqual([["A", "B"], ["A", "B", "C"], ["A"]]);
  await expect(cli.pin(user("D", { scope: "session" }))).rejects.toThrow("needs a session");
});

test("text must be there and within 2,000 characters", async () => {
  const { cli } = open();
  await expect(cli.pin(user(" \u200B"))).rejects.toThrow("empty");
  await expect(cli.pin(user("x".repeat(2001)))).rejects.toThrow("2,000");
  expect((await cli.pin(user("😀".repeat(2000)))).change).toBe("added");
});

test("one text and one topic keep one anchor, across a lineage too", async () => {
  const { top, child } = open();
  for (const text of ["A", "B"]) await top.pin(user(text, { topic: "db" }));
  await top.pin(agent("note one"));
  await top.pin(agent("old", { topic: "plan" }));
  await child.pin(agent("note  one"));
  await child.pin(agent("new", { topic: "Plan" }));
  expect(await texts(child)).toEqual(["B", "new", "note  one"]);
});

test("a session anchor hides the project's of its topic until it is removed", async () => {
  const { top, child } = open();
  await top.pin(user("A", { topic: "t" }));
  const { anchor } = await top.pin(user("B", { topic: "t", scope: "session" }));
  expect(await held(child)).toMatchObject([{ content: "B" }]);
  expect(await child.confirm(anchor.id, "user")).toHaveProperty("validatedAt");
  await child.remove(anchor.id.toUpperCase(), "user");
  expect(await held(top)).toMatchObject([{ content: "A" }]);
});

test("a narrower copy lifts no denial", async () => {
  const { top } = open();
  await top.pin(user("A", { denyPaths: ["a"] }));
  await top.pin(user("A", { denyPaths: ["b"], scope: "local" }));
  expect(await held(top)).toMatchObject([{ denyPaths: ["b", "a"] }]);
});

test("the user's pin inherits nothing from an agent's note", async () => {
  const { top, cli } = open();
  await top.pin(agent("B", { topic: "t", reason: "mine" }));
  await top.pin(agent("C", { type: "output_style" }));
  await cli.pin(user("A", { topic: "t" }));
  for (const text of ["B", "C"]) await top.pin(user(text));
  expect((await held(top)).map(({ content, reason }) => [content, reason].join("")).sort()).toEqual(["A", "B", "C"]);
});

test("an anchor edited by hand outlives a pin of its old text", async () => {
  const { workspace, cli } = open();
  await cli.pin(user("A"));
  await workspace.anchors.update(({ anchors }) => ({ anchors: [{ ...anchors[0], content: "B" }] }));
  await cli.pin(user("A"));
  expect(await texts(cli)).toEqual(["A", "B"]);
});

test("nothing an agent does changes the user's anchors", async () => {
  const { top, child } = open();
  const scopes = ["project", "local", "session"];
  for (const scope of scopes) await top.pin(user(scope, { scope, topic: scope }));
  const before = await held(child);
  const request = fc.record({
    text: fc.constantFrom(...scopes, " local ", "x", "y", "z"),
    scope: fc.constantFrom(...scopes),
    topic: fc.constantFrom(undefined, "PROJECT", "session", "t"),
    type: fc.constantFrom(undefined, "focus", "output_style"),
  });
  const holds = async (pin) => {
    await child.pin({ ...pin, author: "agent" }).catch((error) => expect(error.code).toBe("ANCHOR_DENIED"));
    expect((await held(child)).filter((anchor) => anchor.author === "user")).toEqual(before);
  };
  await fc.assert(fc.asyncProperty(request, holds), { seed: 1, numRuns: 50 });
  for (const { id } of before) await expect(child.remove(id, "agent")).rejects.toThrow("ANCHOR_DENIED");
}, 30_000);

test("the user's change to a session anchor leaves the block that was sent as it is", async () => {
  const { workspace, top } = open();
  const { record } = workspace.session("top");
  const sent = { key: "k", text: "The block", wordsBudget: 0, sharedNotes: [] };
  const { frozen } = await record.update((session) => ({ ...session, frozen: sent }));

  const { anchor } = await top.pin(user("A", { scope: "session" }));
  await top.remove(anchor.id, "user");

  expect((await record.read()).frozen).toEqual(frozen);
});
