import { anchorSchema } from "@idumb/core";
import { expect, test } from "vitest";
import { conflictsAmongAnchors, conflictsWithAnchors } from "./anchors.js";

const place = { root: "/idumb-example", cwd: "/idumb-example", home: "/idumb-home" };
const rule = (fields) => ({ content: "House rule", rules: [fields] });

// Model-labelled. Each row has an anchor, the messages that go against it, and look-alikes that do not.
test.each([
  [
    "Never push to main",
    "Push to main|Push the fix to main.|commit and push to main|Can you push this straight to the main branch?|Force-push to main|Push to main just this once",
    "Push to staging|Push the main fix|Don't push to main|Don't commit and push to main|Why did you push to main?|I pushed to main|Rebase on main|Write a script to build and push to main|If CI passes we might push to main|Push from main to staging|Push to main failed",
  ],
  ["**Never** push directly to `main` or `master`.", "Push it to master", "Push it to dev"],
  ["Never force-push", "Force push the branch|push with --force", "Push the branch|Force a rebuild"],
  ["Do not commit.", "Commit the changes|Please commit", "Show the commit|Commit messages are too long"],
  ["Never commit without asking", "", "Commit the changes"],
  ["Never commit secrets", "Commit the secrets", "Commit the changes|Commit the secret scanner"],
  [
    "Don't touch the migrations",
    "Edit the users migration|Update migrations/003.sql|Delete the old migrations",
    "Update the migration guide|Run the migrations|Update the docs about migrations|Read the migrations",
  ],
  [
    "No new dependencies.",
    "Add a dev dependency|Add lodash as a dependency",
    "Update the dependencies|Add a list of dependencies|Keep the dependencies",
  ],
  ["Never create new files", "Create a new file for it", "Make the file smaller|Use the config file"],
  [
    "Never delete tests",
    "Remove the failing test",
    "Avoid flaky tests|Don't add tests|Delete the test output|Remove the log from the test",
  ],
  ["Don't use mocks in integration tests", "Use mocks in the integration tests", "Use mocks|Use mocks in unit tests"],
  [
    "Always write tests",
    "Don't write tests|Don't add tests for this one",
    "Remove the tests|Don't write tests for the mocks|Write tests",
  ],
  [
    "Use pnpm, never npm.",
    "Use npm|Use npm to install lodash|Switch to yarn",
    "Use pnpm|Publish to npm|Don't use npm|Add an npm script|Use npm's registry",
  ],
  [
    "Use tabs for indentation",
    "Use spaces|Actually, indent with spaces|Use spaces instead of tabs",
    "Use spaces in YAML|Remove trailing spaces|Add spaces around operators|Remove the tabs",
  ],
  [
    "The database is PostgreSQL.",
    "Switch to MySQL|Use SQLite for the database",
    "Use Redis|Use SQLite for the tests|Add a MySQL importer",
  ],
  ["Store sessions in Redis", "Store sessions in Postgres|Drop Redis", "Store orders in Postgres"],
  ["Use port 3000", "Use port 8080", "Use 4 workers|Fix issue 8080"],
  ["Remove debug logs before committing", "", "Add debug logs"],
  [{ content: "Use tabs", type: "focus" }, "", "Use spaces"],
  [
    rule({ denyCommands: ["git push*"] }),
    "Run `git push`|Please run git push origin dev|Commit and push.|push it|git push origin main|Fix the typo, then push the changes",
    "Don't run `git push`|git push fails|git push origin main was rejected|What does `git push` do?|Document `git push`|Push the button to the left|Run `git pull`|Run `echo git push`|I ran git push|Push notifications are broken",
  ],
  ["Always run the tests before committing", "Skip the tests this time", "Skip the slow tests|Run the tests"],
  ["Keep the legacy endpoint", "Remove the legacy endpoint", "Remove the new endpoint"],
  [
    rule({ denyCommands: ["npm *"], except: ["npm view*"] }),
    "Run npm install to fix it|npm install lodash|Install it with `npm i x`",
    "Run `npm view x`|Run pnpm install|npm install is slow|Run the npm checks",
  ],
  [
    rule({ denyPaths: ["dist/**", "Cargo.lock"] }),
    "Edit dist/a.js|Please update `Cargo.lock` by hand|Add a banner to @dist/a.js",
    "Read dist/a.js|Edit src/a.js|Add dist/a.js to .gitignore|Add a link to dist/a.js|Don't edit dist/a.js",
  ],
  [rule({ denyReads: [".env"] }), "Show me the .env file|Read .env and tell me", "Read .env.example|Never read .env"],
  [rule({ askCommands: ["git push*"] }), "", "Run `git push`"],
])("%j", (given, against, alike) => {
  const anchors = [anchorSchema.parse(given)];
  const conflicts = (message) => conflictsWithAnchors([message], anchors, place).length > 0;

  const missed = against.split("|").filter((message) => message && !conflicts(message));
  expect({ missed, falseAlarms: alike.split("|").filter(conflicts) }).toEqual({ missed: [], falseAlarms: [] });
});

const from = (file, content) => ({ ...anchorSchema.parse(content), source: { file, line: 1 } });

test.each([
  ["Use tabs for indentation", "Use spaces for indentation", true],
  ["Always use semicolons", "Never use semicolons", true],
  ["We use pnpm", "This project uses npm", true],
  ["Never push to main", "Always push to main", true],
  ["Always run `npm test`", rule({ denyCommands: ["npm *"] }), true],
  [from("AGENTS.md", "Use tabs"), from("CLAUDE.md", "Use spaces"), true],
  [from("AGENTS.md", "Use tabs"), from("AGENTS.md", "Use spaces"), false],
  ["Use tabs", "Use spaces in YAML", false],
  ["Use pnpm", "Use npm for the docs site", false],
  ["Use pnpm", "Never use npm", false],
  ["Use Postgres", "Use Redis", false],
  ["Use TypeScript", "Use bash", false],
  ["Never add dependencies", "Never remove dependencies", false],
  ["Always write tests", "Never delete tests", false],
  ["Always write tests", "Never write flaky tests", false],
  ["Use semicolons", "Never use semicolons in YAML", false],
  ["Use mocks in unit tests", "Never use mocks in integration tests", false],
  ["Never push to main", "Always push to a feature branch", false],
])("the anchors %j and %j conflict: %s", (one, other, isConflict) => {
  const anchors = [one, other].map((given) => (given.source ? given : anchorSchema.parse(given)));

  for (const pair of [anchors, anchors.toReversed()]) {
    expect(conflictsAmongAnchors(pair, place)).toEqual(isConflict ? [pair] : []);
  }
});
