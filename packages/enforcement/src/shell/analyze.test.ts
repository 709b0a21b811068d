import fc from "fast-check";
import { expect, test } from "vitest";
import { analyzeShell } from "./index.js";
import { ENTRIES } from "./table/index.js";

const analyze = (command) => analyzeShell(command, { cwd: "/p", home: "/h" });
const targets = (command) =>
  analyze(command)
    .steps.flatMap((step) => [
      ...step.targets.map(({ path, isTree, isGlob }) => path + (isTree ? ":tree" : "") + (isGlob ? ":glob" : "")),
      ...(step.hasHiddenTargets ? ["?"] : []),
    ])
    .join(" ");
const spellings = (command) => analyze(command).steps.flatMap((step) => step.spellings);

test.each([
  ["cd a && rm ../b ~/c '~/d'", "/p/a/../b /h/c /p/a/~/d"],
  ["(cd a); cd b | cat; rm c", "/p/c"],
  ["pushd a; rm b; popd; rm c", "/p/a/b /p/c"],
  ["cd a || exit; rm b", "/p/a/b"],
  ['cd "$x"; rm a /b', "/b ?"],
  ["if test -d a; then cd a; fi; rm b", "?"],
  ["x=a; while read y; do rm $x; x=$y; done", "?"],
  ["x='a b'; rm $x \"$x\"", "/p/a /p/b /p/a b"],
  ["export x=a; rm $x", "/p/a"],
  ["for f in a b; do touch $f.{c,d}; done", "/p/a.c /p/a.d /p/b.c /p/b.d"],
  ["rm -r *.a '*.b'", "/p/*.a:tree:glob /p/*.b:tree"],
  ["cp a/b c", "/p/c /p/c/b"],
  ["mv a b/", "/p/a:tree /p/b/a:tree"],
  ["sed -i '' s/a/b/ c", "/p/c"],
  ["git -C a restore b", "/p/a/b:tree"],
  ["env -C a rm b", "/p/a/b"],
  ["find a -delete", "/p/a:tree"],
  ["f() { rm $1; }; f a", "/p/a"],
  ["ls 2>&1 >/dev/null >&a", "/p/a"],
])("targets of %s", (command, want) => expect(targets(command)).toBe(want));

test.each(["git -C . push", "/usr/bin/git push", "env X=1 git push", "sudo git push", "sh -c 'git push'"])(
  "%s is spelled git push",
  (command) => expect(spellings(command)).toContain("git push"),
);

test.each([
  ["psql <<E\ndrop a;\nE", "drop a;\n"],
  ["psql <<< 'drop a'", "drop a"],
  ["echo drop a | sudo psql", "drop a\n"],
  ["printf '%s;\\n' a b | tee log | psql", "a;\nb;\n"],
  ["cat <<E | psql\ndrop a\nE", "drop a\n"],
  ["{ echo a; echo b; } | sh -c psql", "a\nb\n"],
  ["echo a | grep b | psql", undefined],
  ["echo a | cat; psql", undefined],
])("the input of %s", (command, want) => expect(analyze(command).steps.at(-1)?.input).toBe(want));

test.each([
  ["A=1 git commit", { A: "1" }],
  ["env A=1 B=2 sudo git commit", { A: "1", B: "2" }],
  ["cd a && export A=1 && sh -c 'git commit'", { A: "1" }],
  ["A=1; export A; A=2; git commit", { A: "2" }],
  ["A=1; git commit", undefined],
  ["A=1 ls; git commit", undefined],
  ["(export A=1); git commit", undefined],
  ["export A=1; unset A; git commit", undefined],
])("the environment of %s", (command, want) => expect(analyze(command).steps.at(-1)?.environment).toEqual(want));

test.each([
  ["cd a && sudo psql < b.sql", "/p/a/b.sql"],
  ["cat b.sql | psql", "/p/b.sql"],
  ["wc < b.sql; cat b.sql | wc; psql", undefined],
])("the input file of %s", (command, want) => expect(analyze(command).steps.at(-1)?.inputFile).toBe(want));

test("code piped into a shell is followed, and is still no read", () => {
  expect(targets("echo 'rm a' | sh")).toBe("? /p/a");
  expect(analyze("echo ls | sh").effect).toBe("unknown");
});

test("wrappers are spelled, quoted text is not", () => {
  expect(spellings("sudo npx foo")).toEqual(["sudo npx foo", "npx foo", "foo"]);
  expect(spellings('echo "git push"')).toEqual(["echo git push"]);
});

test.each([
  "idumb",
  "npx idumb",
  "pnpm idumb",
  "npx @idumb/opencode-plugin@1",
  "node a/opencode-plugin/dist/cli.js",
  "node .idumb/plugin/dist/cli.js",
])("%s is idumb", (start) =>
  expect(analyze(`${start} status`).steps).toMatchObject([{ words: ["idumb", "status"], effect: "unknown" }]),
);

test.each(["./ls", "$x a", "ls 'a", "echo $(if)", "f() { f; }; f", "PATH=. ls"])("%s is unknown", (command) =>
  expect(analyze(command).effect).toBe("unknown"),
);

test("a large here-document is analysed, and large code is given up", () => {
  expect(targets(`cat > a <<'E'\n${"$(rm b)\n".repeat(130_000)}E\nrm c`)).toBe("/p/a /p/c");
  expect(analyze(`sh <<'E'\n${"rm b\n".repeat(20_000)}E`).steps).toMatchObject([{ kind: "inline" }]);
  expect(analyze(`# <<'E'\n${"rm b\n".repeat(20_000)}E`).steps.at(-1).kind).toBe("unreadable");
  expect(analyze("ls;".repeat(300_000)).steps.at(-1).kind).toBe("unreadable");
});

const quote = (code) => `'${code.replaceAll("'", "'\\''")}'`;
const nestings = fc.array(
  fc.constantFrom(
    (c) => `( ${c}\n)`,
    (c) => `ls | { ${c}\n}`,
    (c) => `x=$( ${c}\n)`,
    (c) => `cat <( ${c}\n)`,
    (c) => `echo "\${x:-$( ${c}\n)}"`,
    (c) => `echo $(( $( ${c}\n) + 1 ))`,
    (c) => `if true; then ${c}\nfi`,
    (c) => `while read a; do ${c}\ndone`,
    (c) => `case a in a) ${c}\n;; esac`,
    (c) => `sh -c ${quote(c)}`,
    (c) => `eval ${quote(c)}`,
    (c) => `cat <<E${c.length}\n$( ${c}\n)\nE${c.length}`,
  ),
  { maxLength: 3 },
);
const seeded = { seed: 3, numRuns: 500 };

test.each(["reads", "writes"])("nesting keeps what %s", (effect) => {
  const commands = fc.constantFrom(...ENTRIES.flatMap((entry) => entry[effect] ?? []));
  fc.assert(
    fc.property(commands, nestings, (command, nests) => {
      expect(analyze(nests.reduce((code, nest) => nest(code), command)).effect).toBe(effect);
    }),
    seeded,
  );
});

test("quoted text stays text", () => {
  fc.assert(
    fc.property(fc.string(), (text) => {
      expect(analyze(`echo ${quote(text)}`).steps).toMatchObject([{ words: ["echo", text], effect: "reads" }]);
    }),
    seeded,
  );
});

test("any input gives absolute targets", () => {
  fc.assert(
    fc.property(fc.string(), (text) => {
      for (const step of analyze(`rm ${text}`).steps) for (const { path } of step.targets) expect(path).toMatch(/^\//);
    }),
    seeded,
  );
});

test("a flood of tiny commands is refused before any is followed", () => {
  expect(analyze("a;".repeat(19_000)).steps).toMatchObject([{ kind: "unreadable" }]);
});

test("a long ordinary script is followed", () => {
  expect(analyze('grep -rn "some pattern" src | head -20\n'.repeat(200)).effect).toBe("reads");
});
