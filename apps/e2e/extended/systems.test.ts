import { mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { bash, parallel, task, useHost } from "../src/harness/index.js";

const host = useHost();

test("the gate knows the host's shell, and which tools an agent has", async () => {
  // The host and iDumb both know a shell by its name alone.
  const folder = mkdtempSync(join(tmpdir(), "shell-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const shell = join(folder, "tcsh");
  symlinkSync("/bin/sh", shell);

  const project = await host.project({ files: { "a.txt": "old\n" }, config: { shell } });
  const session = await project.session();
  const turn = await session.say("Go", {
    replies: [parallel(bash("echo $0"), bash("touch .idumb/a")), task("explore", "Look"), "ok"],
    children: { explore: [parallel(bash("cat a.txt"), bash("sed -n p a.txt"), bash("touch .idumb/a")), "Seen"] },
  });

  expect(turn.results[0]).toContain(shell);
  expect(turn.results[1]).toMatch(/PROTECTED_FILE.*idumb_anchor/s);

  const [listed, unlisted, guarded] = turn.child("explore").results;
  expect(listed).toContain("old");
  expect(unlisted).toMatch(/ROLE_DENIED.*known reads/);
  expect(guarded).toContain("PROTECTED_FILE");
  expect(guarded).not.toContain("idumb_anchor");
});
