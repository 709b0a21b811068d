import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { proposeRules } from "./propose.js";

const rulesOf = (markdown, folder?) => proposeRules(markdown, { folder }).proposals.map(({ rule }) => rule);
const fenced = (...lines) => ["```sh", ...lines, "```"].join("\n");

describe("a line that gives a rule", () => {
  test.each([
    ["Never run `make wipe`, `make nuke` or `make reset`.", { denyCommands: ["make wipe", "make nuke", "make reset"] }],
    ["Please don’t **ever** use `sudo`.", { denyCommands: ["sudo"] }],
    ["`helm upgrade` must not be run.", { denyCommands: ["helm upgrade"] }],
    ["`git clean -x` is forbidden.", { denyCommands: ["git clean -x"] }],
    ["This project uses bun, not yarn.", { denyCommands: ["yarn"], instead: "bun" }],
    ["Install with `bun add` (never `yarn add`).", { denyCommands: ["yarn add"] }],
    ["Use bun exclusively.", { denyCommands: expect.arrayContaining(["npm install", "yarn install"]), instead: "bun" }],
    ["Never run the dev server (`yarn dev`).", { denyCommands: ["yarn dev", "yarn run dev"] }],
    ["Never run the whole suite (`cargo test`).", { denyCommands: ["cargo test"], except: ["cargo test ?*"] }],
    ["No force-pushing.", { denyCommands: ["git push --force*", "git push -f"] }],
    [
      "Don't get round the hooks. Never skip them with `--no-verify`.",
      { denyCommands: ["git commit --no-verify", "git push --no-verify"] },
    ],
    ["Never push straight to `trunk`.", { denyCommands: ["git push * trunk", "git push *:trunk"] }],
    ["Commit on a topic branch, never on main.", { denyCommands: ["git commit"], onBranch: ["main"] }],
    ["Never run `git rebase` on main.", { denyCommands: ["git rebase"], onBranch: ["main"] }],
    [
      "Do not commit, push or open a PR unless I tell you to.",
      { askCommands: ["git commit", "git push", "gh pr create"] },
    ],
    ["Push often. Work on a topic branch, never on `main`.", { denyCommands: ["git commit"], onBranch: ["main"] }],
    ["Commit often. Push to a fork, never to `devel`.", { denyCommands: ["git push * devel", "git push *:devel"] }],
    ["Never skip hooks (`--no-verify`).", { denyCommands: ["git commit --no-verify", "git push --no-verify"] }],
    ["**Never:** guess a price; edit `rates/`; round a total.", { denyPaths: ["rates/"] }],
    ["**Never:** log tokens, edit `rates/`, deploy without a review.", { denyPaths: ["rates/"] }],
    ["**Ask first:** new icons, git tags", { askCommands: ["git tag ?*"] }],
    ["Do not rebase unless Ada asks.", { askCommands: ["git rebase"] }],
    [
      "Ask before you amend or delete remote branches.",
      { askCommands: ["git commit --amend", "git push --delete", "git push -d"] },
    ],
    ["Never add a coauthor.", { denyCommands: ["git commit*Co-Authored-By*", "git commit*Co-authored-by*"] }],
    ["Only push when the user asks.", { askCommands: ["git push"] }],
    ["Check with me before you delete a file.", { askCommands: ["rm", "git rm"] }],
    ["`terraform apply` needs explicit approval.", { askCommands: ["terraform apply"] }],
    ["Changes to `billing/` require approval.", { askPaths: ["billing/"] }],
    ["Don't touch anything under proto/out/ by hand.", { denyPaths: ["proto/out/"] }],
    ["`api.json` comes from `api.yaml`; do not edit it.", { denyPaths: ["api.json"] }],
    ["Files in `stubs/` are generated and must not be edited.", { denyPaths: ["stubs/"] }],
    ["Never edit `locales/`, except `locales/en.json`.", { denyPaths: ["locales/"], except: ["locales/en.json"] }],
    ["Never hand-edit `Cargo.lock`.", { denyPaths: ["Cargo.lock"], except: ["cargo"] }],
    ["When making changes:\n\n- Never edit `keys/`.", { denyPaths: ["keys/"] }],
    ["Never read `keys/`.", { denyReads: ["keys/"] }],
    ["Never commit `local.ini`.", { denyCommands: ["git add local.ini", "git add * local.ini"] }],
    ["No `dbg!` in `core/`.", { denyContent: ["\\bdbg!"], in: ["core/**"] }],
    ["Before you push, always run `just ci`.", { require: ["just ci"], before: ["git push"] }],
    ["`make vet` must pass before opening a pull request.", { require: ["make vet"], before: ["gh pr create"] }],
    ["Never commit without running `make vet`.", { require: ["make vet"], before: ["git commit"] }],
    ["Don't forget to run `make vet` before each commit.", { require: ["make vet"], before: ["git commit"] }],
    ["Keep a commit's first line to 50 characters.", { commitMessage: "^.{1,50}$" }],
  ])("%s", (line, rule) => {
    expect(rulesOf(line)).toMatchObject([rule]);
  });

  test("Conventional Commits take the types of a complete list, and the subjects that git writes", () => {
    const [{ commitMessage = "" } = {}] = rulesOf("Use Conventional Commits.\n\nAllowed types: `feat`, `fix`, `deps`.");
    const subjects = ["fix(ui)!: align", "deps: bump", "Merge branch 'x'", "Align the button", "stuff: more"];

    expect(subjects.map((subject) => new RegExp(commitMessage).test(subject))).toEqual([
      true,
      true,
      true,
      false,
      false,
    ]);
  });
});

test.each([
  "Never run `make seed` or `make wipe` against staging.",
  "Don't run `yarn e2e` unless the router changed.",
  "If the cache is warm, skip the build; never run `make clean`.",
  "When releasing:\n\n- Never run `yarn build`.",
  "## Review mode\n\nIntro.\n\n- Do not commit.",
  "Never run `yarn build`. Exception: a release.",
  "Never commit or push credentials.",
  "Never commit without a changelog entry.",
  "Never amend a commit that is on the remote.",
  "**Never commit**\n\n- passwords\n- tokens",
  "Do not commit or push:\n\n- large files",
  "Never skip the test suite (`make test`).",
  "**Never:** guess a price; edit `rates.json`.",
  "**Never:** guess a price; round a total; run `make rates`; edit `rates.json`.",
  "**Never:** edit `a/`, edit `b/`, edit `c/` without a test.",
  "**Never:** commit, push, merge without a review.",
  "Do not rebase unless Jenkins fails.",
  "You don't need to run `yarn install`.",
  "Prefer `rg` rather than `grep`.",
  "`sweep.sh` never deletes `data/`.",
  "Do not edit existing files in `migrations/`.",
  "Do not remove entries from `NEWS.md`.",
  "Never use `git checkout <file>`.",
  "Run `make a` or `make b` before committing.",
  "Run `make docs` before committing if you changed the manual.",
  "**Adding a crate:** run `cargo deny check` before committing.",
  "The hook runs `make lint` before each commit.",
  "PR titles follow Conventional Commits.",
  "We do not use Conventional Commits.",
  "## Do's and Don'ts\n\n- `make test`",
  "## Never\n\n- Edit the schema\n  - `tools/`",
  "## Testing\n\n- No `time.sleep()`.",
  `Bad:\n\n${fenced("git checkout main", 'git commit -m "x"', "git push")}`,
  `${fenced("make test")}\n\n${fenced("# Wrong", "make test")}`,
  "<!--\nNever run `make a`.\n-->",
  "---\nnote: Never run `make a`.\n---\n",
  "```md\nNever run `make a`.\n```",
  "",
])("no rule comes of %j", (markdown) => {
  expect(rulesOf(markdown)).toEqual([]);
});

const GUIDE = [
  "# Kiln",
  "",
  "It fires pots.",
  "",
  "## 🚫 Never",
  "",
  "- `make melt` - it cannot be undone",
  "- Edit what the tools write:",
  "  - `*.pb.go`",
  "",
  "## Ask first",
  "",
  "1. Changing `glaze/`",
  "",
  "## Before you commit",
  "",
  fenced("make vet  # quick", "make docs # only if the manual changed"),
  "",
  "## Tools",
  "",
  "| Use | Avoid |",
  "|---|---|",
  "| `just fmt` | `gofmt` |",
  "",
  "> Do not run",
  "> `make ship`.",
  "",
  fenced("# Wrong", "git add -u", "", "# Right", "git add pot.go"),
].join("\n");

describe("other ways to word a rule", () => {
  const gate = { require: ["just verify"], before: ["git commit"] };

  test.each([
    ["- `just verify`: types and style (run before each commit)", gate],
    ["| Task | When |\n|---|---|\n| `just verify` | Required before committing |", gate],
    [fenced("just verify  # must pass before you commit"), gate],
    [`## Gate (run before committing)\n${fenced("just verify")}`, gate],
    ["## Before committing\n- Run `just verify` to check for typos.", gate],
    ["Make sure it builds before committing (run `just verify`).", gate],
    ["Don't commit `a.pem` or cache files from `tmp`.", { denyCommands: ["git add a.pem", "git add * a.pem"] }],
    ["Deployments (`fly deploy`) need the maintainer's approval.", { askCommands: ["fly deploy"] }],
    ["Never add a Generated with Claude footer.", { denyCommands: ["git commit*Generated with*Claude*"] }],
    ["Each commit must pass `just verify`.", gate],
    ["Never commit `keys.json` to version control.", { denyCommands: ["git add keys.json", "git add * keys.json"] }],
    ["No direct commits to trunk.", { denyCommands: ["git commit"], onBranch: ["trunk"] }],
    ["Don't push unless I ask for a push.", { askCommands: ["git push"] }],
    ["Ask before upgrading packages.", { askCommands: expect.arrayContaining(["cargo update"]) }],
    ["Ask before changing the CI/CD pipeline.", { askPaths: [".github/workflows/", ".gitlab-ci.yml"] }],
    ["Treat `maps/` as frozen.", { denyPaths: ["maps/"] }],
    ["Leave `attic/` untouched.", { denyPaths: ["attic/"] }],
    ["Never change the generated billing client under `sdk/`.", { denyPaths: ["sdk/"] }],
    ["Never run `make seal` or other admin-only tasks.", { denyCommands: ["make seal"] }],
    ["Always use `bun`.", { denyCommands: expect.arrayContaining(["npm install"]) }],
    ["Begin each commit with `feat:` or `fix:`.", { commitMessage: expect.any(String) }],
  ])("%s", (markdown, rule) => {
    expect(rulesOf(markdown)).toMatchObject([rule]);
  });

  test.each([
    "- `just verify`: only for the parser (run before each commit)",
    "- `just verify` (run before committing a schema change)",
    "- `just verify`: hooks run it before each commit",
    fenced("just verify  # optional, run before committing"),
    "Each PR must pass `just verify` or `just quick`.",
    "Never change the public signatures in `sdk/`.",
    "Leave the comments in `attic/` alone.",
    "Always use `bun` for scripts.",
    "Rebase, never merge.",
  ])("%s stays advice", (markdown) => {
    expect(rulesOf(markdown)).toEqual([]);
  });
});

describe("words that the reader does not know", () => {
  const denies = (...denyCommands) => ({ denyCommands });
  const asks = (...askCommands) => ({ askCommands });
  const gate = (command, event = "git commit") => ({ require: [command], before: [event] });

  test.each([
    ["Never use `kiln fire`.", denies("kiln fire")],
    ["Never do a `git gc --prune`.", denies("git gc --prune")],
    ["Never use `git clean` to tidy up.", denies("git clean")],
    ["Don't pass `--no-verify` to skip the slow hooks.", denies("git commit --no-verify", "git push --no-verify")],
    ["Never run cleanup jobs such as `make purge`.", denies("make purge")],
    ["Don't launch the app with `cargo run`.", denies("cargo run")],
    ["Never install dependencies with `conda`.", denies("conda install")],
    ["Never add packages with `pnpm install`.", denies("pnpm install ?*")],
    ["Only use `uv` for dependency management.", { denyCommands: expect.arrayContaining(["pip install"]) }],
    ["Never run git clean -x or 'yarn build'.", denies("git clean -x", "yarn build", "yarn run build")],
    ["Run cargo clippy before you push.", gate("cargo clippy", "git push")],
    ["Never pass `--all` to `git push`.", denies("git push --all")],
    ["Never start a development server.", { denyCommands: expect.arrayContaining(["pnpm dev"]) }],
    ["Don't rebase without the release captain's permission.", asks("git rebase")],
    ["Don't push unless the user has plainly asked for that branch to go up.", asks("git push")],
    ["Before you run `make ship`, check with the owner.", asks("make ship")],
    ["Leave pushing to me.", asks("git push")],
    ["`make ship` (needs approval)", asks("make ship")],
    ["Never change the snapshot files in `ui/snapshots/`.", { denyPaths: ["ui/snapshots/"] }],
    ["Never touch machine-made stubs like `*.pyi`.", { denyPaths: ["*.pyi"] }],
    ["`rates.csv` is never edited manually.", { denyPaths: ["rates.csv"] }],
    ["Never create a `yarn.lock`.", { denyPaths: ["yarn.lock"] }],
    ["When managing dependencies, never use `conda`.", denies("conda")],
    [`## Checks (do these before you commit)\n${fenced("kiln vet", "export A=1")}`, gate("kiln vet")],
    ["Run `make vet` before you hand over or push to origin.", gate("make vet", "git push")],
    ["Run `make vet` before any `git push`.", gate("make vet", "git push")],
    ["Commit only once it is tidy. Never commit unless `make vet` succeeds.", gate("make vet")],
    ["Every commit must be signed off for the DCO.", { ...denies("git commit"), instead: "git commit -s" }],
    ["Write Conventional Commits, with an optional scope.", { commitMessage: expect.any(String) }],
  ])("%s", (markdown, rule) => {
    expect(rulesOf(markdown)).toMatchObject([rule]);
  });

  test.each([
    "Never use `export default`.",
    "Never use `git checkout` to undo an edit.",
    "Never run `git push` to the mirror.",
    "Don't run the browser tests with `cargo test`.",
    "Don't edit files with `sed`.",
    "Never change the config files in `src/`.",
    "Never change applied migrations in `db/migrations/`.",
    "Never create `*.md` files.",
    "Don't push unless the user asks or the build is red.",
    "Ask which profile to use before running `make all`.",
    "Run `make vet` before committing or pushing to the mirror.",
    "Label it with `needs review` before opening a PR.",
    "Run the tests and make checks of your own before committing.",
    "Never commit if `make vet` passes.",
    "Only a human may add the DCO sign-off to every commit.",
    "## Before committing\n```\nread your diff\n```",
  ])("%j stays advice", (markdown) => {
    expect(rulesOf(markdown)).toEqual([]);
  });
});

describe("a whole file", () => {
  test("gives each rule its line, its words and the heading that it needs", () => {
    const { proposals, advice } = proposeRules(GUIDE);

    expect(proposals).toMatchObject([
      { line: 7, lead: "Never", text: "`make melt` - it cannot be undone", rule: { denyCommands: ["make melt"] } },
      { line: 9, lead: "Never: Edit what the tools write", rule: { denyPaths: ["*.pb.go"] } },
      { line: 13, lead: "Ask first", text: "Changing `glaze/`", rule: { askPaths: ["glaze/"] } },
      { line: 18, lead: "Before you commit", rule: { require: ["make vet"], before: ["git commit"] } },
      { line: 26, rule: { denyCommands: ["gofmt"], instead: "just fmt" } },
      { line: 28, text: "Do not run `make ship`.", rule: { denyCommands: ["make ship"] } },
      { line: 33, lead: "Wrong", rule: { denyCommands: ["git add -u"] } },
    ]);
    expect(advice.map(({ line }) => line)).toEqual([3, 8]);
  });

  test.each([
    ["CRLF", GUIDE.replaceAll("\n", "\r\n")],
    ["a byte-order mark", `\uFEFF${GUIDE}`],
    ["spaces at the ends of lines", GUIDE.replaceAll("\n", "  \n")],
    ["other bullets", GUIDE.replaceAll(/^( *)- /gm, "$1* ")],
  ])("reads the same with %s", (_, saved) => {
    expect(proposeRules(saved)).toEqual(proposeRules(GUIDE));
  });

  test("keeps its heading and its lines through a list of thousands", () => {
    const bullets = Array.from({ length: 3000 }, (_, index) => `- \`make t${index}\``);
    const { proposals } = proposeRules(["Never run:", "", ...bullets].join("\n"));

    expect(proposals).toHaveLength(3000);
    expect(proposals.at(-1)).toMatchObject({ line: 3002, rule: { denyCommands: ["make t2999"] } });
  });

  test("is not hung by a run of words that could be read in many ways", () => {
    expect(rulesOf(`Never push unless ${"a direct ask ".repeat(25)}fails.`)).toEqual([]);
  });
});

describe("what the file permits", () => {
  test("is not excepted from a ban that would never stop it", () => {
    const [rule] = rulesOf(`Never add a co-author.\n\n${fenced("git commit --signoff")}`);

    expect(rule?.denyCommands).toHaveLength(2);
    expect(rule?.except).toBeUndefined();
  });

  test("takes no type of commit from a line about branches", () => {
    const format = "Use Conventional Commits. Allowed types: the usual.";

    expect(rulesOf(`${format}\n\nStart \`feat/x\` or \`fix/x\` from \`trunk\`.`)).toEqual(rulesOf(format));
  });

  test("is excepted, wherever it is shown", () => {
    const [rule] = rulesOf(`Never use npm.\n\n## Setup\n\n${fenced("npm install -g pnpm")}`);
    expect(rule).toEqual({ denyCommands: ["npm"], except: ["npm install -g pnpm"] });
  });

  test("includes a banned tool behind a runner or a script", () => {
    const [rule] = rulesOf("Never run `pytest` directly.\n\n- One file: `uv run pytest <file>`\n- All: `make test`");
    expect(rule?.except).toEqual(["uv run pytest", "make test"]);
  });

  test("includes the generator of a protected file", () => {
    expect(rulesOf("Never edit `sdk/`.\n\n- Refresh: `yarn codegen`")).toEqual([
      { denyPaths: ["sdk/"], except: ["yarn codegen"] },
    ]);
  });

  test("does not cancel the ban that it replaces", () => {
    const [rule] = rulesOf("Never force-push; use `git push origin <branch>`.");
    expect(rule?.except).toBeUndefined();
  });

  test("makes a question of a ban on the very same command", () => {
    expect(rulesOf(`${fenced("yarn dev")}\n\nNever run \`yarn dev\`.`)).toEqual([
      { askCommands: ["yarn dev", "yarn run dev"] },
    ]);
  });
});

test("a nested file's rules hold in its folder", () => {
  const markdown = "- Never edit `out/x.js`, `*.snap` or `web/old/`.\n- Never use yarn.\n- No `alert()`.";

  expect(rulesOf(markdown, "web")).toMatchObject([
    { denyPaths: ["web/out/x.js", "web/**/*.snap", "web/old/"] },
    { denyCommands: ["yarn"], under: "web" },
    { in: ["web/**"], except: ["web/**/*.md"] },
  ]);
});

describe("any text", () => {
  const options = { seed: 20, numRuns: 300 };
  const fragments = [
    ...GUIDE.split("\n"),
    "Never ",
    "`",
    "``",
    "(",
    ")",
    "§0",
    "¤0¤",
    "<!--",
    "-->",
    "|",
    "> ",
    "\t",
    " or ",
  ];
  const anyText = fc.array(fc.oneof(fc.constantFrom(...fragments, "\n", "\n", "\n\n"), fc.string()), { maxLength: 40 });

  test("gives rules without empty patterns, on lines that exist, whatever its line endings", () => {
    fc.assert(
      fc.property(anyText, (parts) => {
        const markdown = parts.join("");
        const result = proposeRules(markdown);

        expect(proposeRules(markdown.replaceAll("\n", "\r\n"))).toEqual(result);
        for (const { line, rule } of result.proposals) {
          expect(markdown.split("\n")[line - 1]?.trim()).toBeTruthy();
          expect(Object.values(rule).flat()).not.toContain("");
        }
      }),
      options,
    );
  });

  test("made of whole blocks leaves a rule after it on its own line", () => {
    const block = fc.constantFrom(
      "Words\nwrapped.",
      "- a\n\n- b\n  - c",
      "- [ ] a",
      "> q\n> r",
      "|a|\n|-|\n|b|",
      "[x]: /y",
      "<!-- a\nb -->",
      fenced("ls", ""),
      "T\n=",
      "<b>\nx\n</b>",
    );

    fc.assert(
      fc.property(fc.array(block, { maxLength: 12 }), fc.integer({ min: 2, max: 4 }), (blocks, gap) => {
        const markdown = [...blocks, "- a\n\n  - Never run `make x`."].join("\n".repeat(gap));
        expect(proposeRules(markdown).proposals.map(({ line }) => line)).toEqual([markdown.split("\n").length]);
      }),
      options,
    );
  });
});

test("a commit may have each type that its file lists on a line of its own", () => {
  const markdown =
    "Use Conventional Commits. Valid types:\n\n- `feat:` a feature\n- `a11y:` access\n- `security:` a patch\n\nOur tools:\n\n- `mise`: versions";
  const [{ commitMessage }] = rulesOf(markdown);

  expect("a11y: label buttons").toMatch(new RegExp(commitMessage));
  expect("security: escape names").toMatch(new RegExp(commitMessage));
  expect("mise: bump").not.toMatch(new RegExp(commitMessage));
});

test("a command that is ruled out for one kind of file is not banned", () => {
  expect(rulesOf("Probes in `probes/` must be run with `pnpm probe` (not `pnpm test`).")).toEqual([]);
  expect(rulesOf("Run the suite with `pnpm suite` (not `pnpm test`).")).toHaveLength(1);
});

describe("a rule is no wider than its line", () => {
  const checks = (...blocks) => ["## Before committing", fenced("just verify"), ...blocks].join("\n\n");

  test.each([
    "Build broken? Do not push.",
    "If the linter complains, stop. Do not commit.",
    "Never edit `schema/steps/`; add a new migration.",
    "Do not overwrite `NEWS.md`.",
    "Never run `git add *` or `rm -r ./*`.",
    "Never access `store/` directly.",
    "Run `just e2e` (not `cargo test`) for the browser suite.",
    "Use squash merges, not rebasing.",
    "Never use `print()`. Scripts may use it.",
    "Run `just verify` before pushing. Skip it for a typo.",
    "**Parser changes**: run `just fuzz` before committing.",
    "## Backend\n\n- Run `just verify` before committing.",
    `## Kiln website\n\n### Before committing\n\n${fenced("just site")}`,
    "Follow the conventional commit layout.\n\n## Style\n\nDon't use *Conventional Commits* prefixes.",
    "## Handbook notes\n\n- **Always check**: run `just site` before committing.",
    "## Releasing\n\n- Run `just pack` before pushing.",
    "## Code review\n\n- Do not edit `lib/`.",
    "## Production\n\n- Never run `just seed`.",
    "## Protected paths\n\nA job makes sure that nobody deletes any of these:\n\n- `lib/`",
    "Before pushing, run one of these:\n\n- `just quick`\n- `just verify`",
    fenced("# Wrong: from the top folder", "cargo test"),
    "The log mixes Conventional Commits with free text.",
    "Use Conventional Commits where appropriate.",
    "Use Conventional Commits, after the ticket number.",
    `Use Conventional Commits.\n\n${fenced('git commit -m "[kiln] fix: cool slowly"')}`,
    "Aim for a commit subject under 50 characters.",
  ])("%j stays advice", (markdown) => {
    expect(rulesOf(markdown)).toEqual([]);
  });

  test.each([
    "That runs:\n\n- `cargo clippy`",
    "- Fix the layout with `just fmt`.",
    fenced("npm ci", "docker compose up -d"),
  ])("%j adds nothing to a list of checks", (block) => {
    expect(rulesOf(checks(block))).toEqual([{ require: ["just verify"], before: ["git commit"] }]);
  });

  test.each([
    ["Avoid rebasing.", { askCommands: ["git rebase"] }],
    ["Do not push. Push when I say so.", { askCommands: ["git push"] }],
    ["Never run `go test`. Run only the package at hand.", { denyCommands: ["go test"], except: ["go test ?*"] }],
    ["Never run `ruff` directly; always `uv run ruff check`.", { except: ["uv run ruff"] }],
    [fenced("# Bad", "helm list", "", "# Good", "helm list -n kiln"), { except: ["helm list ?*"] }],
    ["Keep commit subjects under 50 characters (65 at worst).", { commitMessage: "^.{1,65}$" }],
    [`Use Conventional Commits.\n\n${fenced('git commit -m "your message"')}`, { commitMessage: expect.any(String) }],
    [
      '<important if="you cut a release">\n- Do not push.\n</important>\n- Never use `sudo`.',
      { denyCommands: ["sudo"] },
    ],
  ])("%j", (markdown, rule) => {
    expect(rulesOf(markdown)).toMatchObject([rule]);
  });
});

test.each([
  ["Never run these from the terminal:\n\n- `just wipe`", { denyCommands: ["just wipe"] }],
  ["Don't run commands such as:\n\n- `just wipe`", { denyCommands: ["just wipe"] }],
  ["Never run `git gc` or any other command that prunes.", { denyCommands: ["git gc"] }],
  ["Never run servers (`just up`) or start builds (`just pack`).", { denyCommands: ["just up", "just pack"] }],
  ["Use `bun` for all scripts (not npm/yarn/pnpm).", { denyCommands: ["npm", "yarn", "pnpm"] }],
  ["Don't pull or change branches unless asked.", { askCommands: ["git pull", "git switch"] }],
  ["Never use `conda`, only `pixi`.", { denyCommands: ["conda"] }],
  ["Don't change the app's dependencies unless asked.", { askCommands: expect.arrayContaining(["cargo add"]) }],
  ["Check work by running `just verify` before being committed.", { require: ["just verify"] }],
  [`## Gate (run before pushing; CI does too)\n${fenced("just verify")}`, { require: ["just verify"] }],
  ["# Backend guide\n\nRun `just verify` before pushing.", { require: ["just verify"] }],
  ["- `out/`: made by the build. Never edit files in this folder.", { denyPaths: ["out/"] }],
  ["No destructive resets.", { denyCommands: ["git reset --hard"] }],
  ["Never develop on `trunk`.", { denyCommands: ["git commit"], onBranch: ["trunk"] }],
  ["Keep `local.ini` out of version control.", { denyCommands: ["git add local.ini", "git add * local.ini"] }],
  ["- `just verify`: run the whole gate before pushing.", { require: ["just verify"], before: ["git push"] }],
])("words that limit nothing do not hide the rule of %j", (markdown, rule) => {
  expect(rulesOf(markdown)).toMatchObject([rule]);
});

describe("a rule inside a longer sentence", () => {
  const stoppedBy = (line) =>
    rulesOf(line).flatMap((rule) => rule.denyCommands ?? rule.askCommands ?? rule.denyPaths ?? rule.require);

  test.each([
    ["The kiln is shared, so you must not run `make melt`.", "make melt"],
    ["Make sure you never run `make melt`.", "make melt"],
    ["Do not commit, push or alter remotes unless I say so.", "git commit"],
    ["Ask before outward actions such as pushing or opening issues.", "git push"],
    ["Never push without an explicit request that names the remote.", "git push"],
    ["Keep credentials in `.env` and never commit them.", "git add .env"],
    ["`trunk` is shared: do not push to it.", "git push * trunk"],
    ["Always work in a topic branch.", "git commit"],
    ["Regenerate the stubs instead of editing `stubs/`.", "stubs/"],
    ["Run `make vet` before pushing and mention what it found.", "make vet"],
    ["Never skip `make vet` before a commit.", "make vet"],
  ])("%s", (line, stopped) => {
    expect(stoppedBy(line)).toContain(stopped);
  });

  test.each([
    "Never commit, push or share passwords.",
    "Never merge; rebase.",
    "Do not commit secrets (`.env` is tracked).",
    "If the kiln is hot, wait, and you must not run `make melt`.",
  ])("but none in %j", (line) => {
    expect(rulesOf(line)).toEqual([]);
  });
});
