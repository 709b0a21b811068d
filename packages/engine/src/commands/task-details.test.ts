import { expect, test } from "vitest";
import { fakeProject, returns, shell, until } from "../testing/index.js";

const TODO = "### 1. Retry\n- **Status**: [IN PROGRESS]\n- **Subtasks**:\n  - [ ] 1.1 Test it\n";

test("checkboxes are listed, adopted, edited and removed", async () => {
  const project = fakeProject({
    files: { "TODO.md": "- [x] Old\n- [ ] New\n", "specs/001-a/tasks.md": "- [ ] T001 Spec\n" },
  });
  const task = async (line) => (await project.cli("task", line)).text;

  expect(await task("list")).toMatch(
    /TODO.md.*\n {2}\[x\] Old\n {2}\[ \] New\n.*tasks.md.*\n.*T001 Spec\n.*idumb task adopt$/,
  );
  expect(await task("adopt")).toBe("Adopted 3 tasks into TODO.md, numbered 1 to 3.");

  await task('edit 2 --title "Newer one" --depends 3 --description "a\nb"');
  await expect(task("remove 3")).rejects.toThrow("is a dependency of 2");
  await task('edit 2 --depends ""');
  await task("remove 3");
  await task("add Last --description Why");

  expect((await project.cli("task", "list")).data).toMatchObject([
    { number: 1, status: "completed" },
    { title: "Newer one", description: "a\nb", dependencies: [] },
    { number: 4, description: "Why" },
  ]);
  expect(await task("list")).not.toContain("adopt");
  await expect(task("edit 2")).rejects.toThrow("Say what to change");
});

test("a mistyped edit adds no task, and a title may begin like a command", async () => {
  const project = fakeProject({ files: { "TODO.md": TODO } });

  for (const line of ["edit 1 --title Two words", 'edit 1 --title "A b" c', "remove"]) {
    await expect(project.cli("task", line)).rejects.toThrow();
  }
  expect(project.read("TODO.md")).toBe(TODO);

  for (const title of ["Remove --legacy-flag", "remove 3 dead helpers", "Adopt TypeScript", "edit the README"]) {
    expect((await project.cli("task", title)).data).toMatchObject({ title });
  }
});

test.each(["idumb task remove 1.1", "npx idumb task edit 1 --depends ''", "idumb task adopt"])(
  "an agent is refused %s",
  async (command) => {
    const session = await fakeProject({ files: { "TODO.md": TODO } }).session();

    expect(await session.shell(command)).toMatchObject({ kind: "deny" });
  },
);

test("a task cannot be removed while its step runs, even from another process", async () => {
  const files = {
    "TODO.md": "### 1. Retry\n- **Status**: [PLANNED]\n",
    "wait.sh": "touch began; until test -e go; do sleep 0.02; done",
  };
  const project = fakeProject({ files });
  const session = await project.session();
  const running = session.command("implement", "1", {
    children: { "idumb-builder": [shell("sh wait.sh"), returns()] },
  });

  await until(() => project.exists("began"));
  const refusal = await project.cli("task", "remove 1 --force").catch((error) => error.message);
  project.write("go", "");
  await running;

  expect(refusal).toContain("is running for task 1");
  expect((await project.cli("task", "remove 1")).text).toContain("Removed task 1. Retry");
});
