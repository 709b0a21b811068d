import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { processStatusOf, Workspace } from "@idumb/core";
import { expect, onTestFinished, test } from "vitest";
import { newDelegation, Registry } from "./registry.js";

test.runIf(process.platform === "linux")("a stranger with the owner's pid keeps no delegation running", async () => {
  const root = mkdtempSync(join(tmpdir(), "idumb-registry-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const registry = new Registry(new Workspace(root), "s1");

  const request = { session: "s1", callId: "c1", target: "explore", description: "Look", callers: ["build"] };
  for (const started of [processStatusOf(process.ppid)?.started, "not then"]) {
    await registry.save({ ...newDelegation(request, 60, new Date()), owner: `${process.ppid}:1:${started}` });
  }

  expect((await registry.list()).map(({ status }) => status)).toEqual(["running", "interrupted"]);
});
