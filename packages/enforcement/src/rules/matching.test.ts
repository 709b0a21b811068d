import fc from "fast-check";
import { expect, test } from "vitest";
import { readShell } from "../gate/call.js";
import { deniesCommand } from "../gate/deny-patterns.js";
import { commandMatch, exceptsCommand, pathMatch } from "./matching.js";

const place = { root: "/project", cwd: "/project", home: "/home/me" };
const callOf = (command) => readShell("shell", command, place);
const stops = (glob, command, rule = {}) => commandMatch(rule, [glob], callOf(command), place) !== undefined;

const GLOBS = [
  [
    "git commit --no-verify",
    [
      "git commit -m x --no-verify",
      "git commit -nm x",
      "git commit -anm x",
      "git -C a -c user.name=b commit -m x -n",
      "sudo /usr/bin/git commit -a --no-verif",
    ],
    [
      'git commit -m "--no-verify"',
      "git commit -m -n",
      "git commit -mn",
      "git commit -uno -m x",
      "git commit --message --no-verify",
      "git commit -m 'drop --no-verify'",
      "git commit -m x -- --no-verify",
      "git commit --no-edit",
      "git push --no-verify",
      "git commit -m x && git log -n 1",
    ],
  ],
  ["git commit*--no-verify*", ["git commit -nm x"], ["git commit -m x"]],
  ["*--no-verify*", ["git commit -nm x"], ["git push -n", "git log -n 3", "head -n 3 a"]],
  [
    "git push --force*",
    [
      "git push origin main --force",
      "git push -f",
      "git push -uf origin a",
      "git push origin +main",
      "git push origin a --force-with-lease=a:b",
    ],
    ["git push origin main", "git push --follow-tags", "git push -o --force", "git push origin a+b", "git fetch -f"],
  ],
  [
    "git push * main",
    [
      "git push --all",
      "git push --mirror up",
      "git push origin refs/heads/main",
      "git push origin a:main",
      "git push origin +HEAD:refs/heads/main",
    ],
    ["git push --tags", "git push origin refs/heads/a", "git push origin --delete a", "git push origin main:a"],
  ],
  ["git push * *:main", ["git push origin HEAD:refs/heads/main"], ["git push origin main:refs/heads/a"]],
  [
    "rm docs/*",
    ["rm -f ./docs/a", "cd docs && rm a", "rm /project/docs/a"],
    ["rm src/docs/a", "cd src && rm a", "rm /other/docs/a", "cd docs && rm ../a", "cd docs && rm $a"],
  ],
  ["git add .env", ["git add ./.env", "cd src && git add ../.env"], ["git add ./.env.example"]],
  ["rm -rf /*", ["rm -rf /a"], ["rm -rf ../a"]],
  ["git push --force", ["git push origin -f"], ["git push origin --force-with-lease"]],
  ["git push -f*", ["git push origin --force"], ["git push --follow-tags"]],
  ["git push --delete", ["git push origin :old", "git push origin -d old"], ["git push origin a:b"]],
  [
    "git push --force origin main",
    ["git push origin +main", "git push origin main -f"],
    ["git push -f origin a", "git push origin main"],
  ],
  ["git push origin main", ["git push -u origin main"], ["git push origin main-2", "git push -o origin main"]],
  [
    "git push*",
    [
      "git submodule foreach --recursive 'git push'",
      "git subtree push --prefix dist origin pages",
      "git subtree -P dist push origin pages",
      "echo a | xargs -I{} sh -c 'git push origin {}'",
      'echo a | xargs -I % bash -c "git push % main"',
      "parallel git push ::: a b",
      "parallel git ::: fetch push",
      "parallel 'git {} origin' ::: push",
      "echo 'git push' | parallel",
      "echo 'git push' | xargs -I{} sh -c '{}'",
      "echo push | xargs git",
      "find . -name .git -exec sh -c 'git -C {}/.. push' \\;",
    ],
    [
      "git stash push",
      "git subtree split -P push",
      "echo git push",
      "git log --grep push",
      "parallel echo ::: git push",
    ],
  ],
  ["git add -A", ["git add --all", "git add -v . -A"], ["git add a", "git add -- -A"]],
  ["git add .", ["git add -v ."], ["git add ./a", "git add -v '. a'"]],
  ["git branch -D", ["git branch a -D", "git branch --delete --force a"], ["git branch -d a"]],
  ["git checkout main", ["git checkout -q main"], ["git checkout -b main"]],
  ["git checkout -- *", ["git checkout HEAD -- a"], ["git checkout a"]],
  ["git -C *", ["git --no-pager -C a log"], ["git commit -C HEAD"]],
  ["git commit -m wip*", ["git commit -am 'wip: a'", "git commit --message=wip"], ["git commit -m fix wip.txt"]],
  ["rm -rf", ["rm -fr a", "rm -r -f a", "rm a -R --force"], ["rm -r a", "rm -f a", "rm -- -rf"]],
  ["npm install -g", ["npm install a --global", "npm -g install a", "npm i -g a"], ["npm install a"]],
  ["npm test -- -u", ["npm test -- a -u"], ["npm test -- a"]],
  ["npm publish", ["npm --registry local publish"], ["npm --silent run publish"]],
  ["kubectl delete -n prod", ["kubectl --namespace=prod delete pod a"], ["kubectl -n dev delete pod prod"]],
  ["terraform apply -auto-approve", ["terraform -chdir=a apply -var a=b --auto-approve"], ["terraform apply -lock"]],
  ["go test -c", ["go test ./a -c"], ["go test -race"]],
  ["python -c", ["python -u -c 1"], ["python a.py -c b", "python -m pytest -c a"]],
  ["docker compose down -v", ["docker compose -f a.yml down --volumes"], ["docker compose down"]],
  ["npx prisma db push --force-reset", ["npx prisma db push --skip-generate --force-reset"], ["npx prisma db push"]],
  ["./ship.sh --env prod", ["./ship.sh -v --env=prod", "./ship.sh web --env prod"], ["./ship.sh --env dev prod"]],
  ["ship --force web", ["ship web --force"], ["ship api --force", "ship web --message --force"]],
  ["ship --env=prod", ["ship a --env prod"], ["ship --env dev", "ship prod"]],
];

test.each(GLOBS)("%s stops what it means, and no more", (glob, stopped, allowed) => {
  expect(stopped.filter((command) => !stops(glob, command))).toEqual([]);
  expect(allowed.filter((command) => stops(glob, command))).toEqual([]);
});

test("the order of options makes no difference", () => {
  const parts = ["-m x", "-a", "--amend", "a.txt", "--author=b", "-m '--no-verify'", "-n"];

  fc.assert(
    fc.property(fc.shuffledSubarray(parts), (given) => {
      expect(stops("git commit --no-verify", `git commit ${given.join(" ")}`)).toBe(given.includes("-n"));
    }),
    { seed: 1 },
  );
});

test("a glob still matches all that it matches as plain text", () => {
  const words = fc.array(fc.constantFrom("git", "push", "-f", "--", "-m", "a", "sudo", "|", "&&"), { maxLength: 5 });
  const wildcards = fc.array(fc.constantFrom("git", "push*", "*", "-?", "*-f", "--", "a", "|"), {
    minLength: 1,
    maxLength: 3,
  });

  fc.assert(
    fc.property(words, wildcards, (given, written) => {
      const [command, glob] = [`git ${given.join(" ")}`, written.join(" ")];
      const simple = callOf(command).acts.flatMap(({ spellings }) => spellings);

      expect(stops(glob, command) || !deniesCommand(glob, { simple, whole: command })).toBe(true);
    }),
    { seed: 1, numRuns: 400 },
  );
});

test("an exception excuses its own step, and no other", () => {
  const rule = { except: ["git push origin feat*", "git push --dry-run"] };

  expect(stops("git push*", "git push -u origin feat/a", rule)).toBe(false);
  expect(stops("git push*", "git push origin main -n", rule)).toBe(false);
  expect(stops("git push*", "git push origin feat/a && git push origin main", rule)).toBe(true);
  expect(stops("git push*", "sh -c 'git push origin feat; git push'", { except: ["*feat*"] })).toBe(true);
  expect(exceptsCommand({ except: ["pnpm gen*"] }, callOf("cd a && pnpm generate"), place)).toBe(true);
  expect(exceptsCommand({ except: ["*.md", "*README*"] }, callOf("touch a.ts README.md"), place)).toBe(false);
});

test("the command that a rule names instead is not refused by it", () => {
  expect(stops("pytest*", "uv run pytest -x", { instead: "uv run pytest" })).toBe(false);
  expect(stops("pytest", "uv run --frozen pytest -q", { instead: "uv run pytest" })).toBe(false);
  expect(stops("python *", "uv run python a.py", { instead: "uv run" })).toBe(false);
  expect(stops("python *", "uv run a.py && python a.py", { instead: "uv run" })).toBe(true);
  expect(stops("pip install", "uv run pip install a", { instead: "uv add" })).toBe(true);
  expect(stops("pytest*", "pytest -x", { instead: "uv run pytest" })).toBe(true);
  expect(stops("git push --force*", "git push a --force-with-lease", { instead: "git push --force-with-lease" })).toBe(
    false,
  );
  expect(stops("git commit --no-verify", "git commit -n", { instead: "git commit" })).toBe(true);
});

test("a rule for a folder holds only there", () => {
  const rule = { under: "./apps/web/" };
  const commands = ["cd apps/web/src && npm ci", "npm ci", "cd apps/website && npm ci", "cd $A && npm ci"];
  const paths = ["apps/web/dist/a", "dist/a", "apps/website/dist/a"];

  expect(commands.map((command) => stops("npm *", command, rule))).toEqual([true, false, false, false]);
  for (const glob of ["dist/**", "apps/web/dist"]) {
    expect(paths.map((path) => pathMatch(rule, [glob], path, place))).toEqual([glob, undefined, undefined]);
  }
});
