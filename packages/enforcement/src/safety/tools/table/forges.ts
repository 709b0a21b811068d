import type { Tool } from "../tool.js";
import { sendsDeletingMutation } from "./http.js";

/** Taking off a label, a reaction or a reviewer is undone by putting it back. */
const REVERSIBLE_PATH = /\/(issues\/\d+\/(labels|assignees)|reactions|requested_reviewers|starred|caches)\b/;

export const FORGES: Tool[] = [
  {
    names: "gh glab",
    valued: "-R --repo -X --method -f -F -H -q --jq",
    harmless: ["cache|alias|extension|config|auth|search"],
    dangers: [
      { commands: ["repo delete"], what: "deletes a hosted repository", instead: "Archive it, which can be undone." },
      {
        commands: ["repo sync"],
        flags: "--force",
        what: "overwrites a branch with another repository's",
        instead: "Sync without --force.",
      },
      { commands: ["issue|mr delete"], what: "deletes a discussion for good", instead: "Close it." },
      {
        commands: [
          "* delete|delete-asset|*-delete",
          "repo deploy-key delete",
          "opentofu state delete",
          "secret|variable|securefile remove",
        ],
        what: "deletes something from the code host",
      },
      {
        commands: ["api"],
        when: (invocation) =>
          (/^delete$/i.test(invocation.values("-X --method").at(-1) ?? "") || sendsDeletingMutation(invocation)) &&
          !invocation.args.some((arg) => REVERSIBLE_PATH.test(arg)),
        what: "deletes something through the code host's API",
      },
      {
        commands: ["api"],
        when: ({ args }) => args.includes("force=true") && args.some((arg) => arg.includes("/git/refs/")),
        what: "rewrites a remote branch",
      },
    ],
    stops: [
      "gh api -X PATCH repos/a/b/git/refs/heads/main -F force=true -f sha=a",
      "gh repo delete a/b --yes",
      "gh -R a/b release delete v1",
      "gh secret delete KEY",
      "gh api -X DELETE repos/a/b/git/refs/heads/main",
      "gh api graphql -f query='mutation { deleteIssue(input: {}) { a } }'",
      "glab issue delete 1",
      "gh project field-delete --id a",
      "gh repo deploy-key delete 1",
      "glab opentofu state delete prod",
      "glab securefile remove 1",
    ],
    passes: [
      "gh pr merge 1 --squash --delete-branch",
      "gh issue create --title delete",
      "gh pr checkout soft-delete",
      "gh cache delete --all",
      "gh api -X DELETE repos/a/b/issues/1/labels/bug",
      "gh repo delete --help",
    ],
  },
];
