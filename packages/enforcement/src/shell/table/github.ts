import { bySubcommand, DESTROYS, type Entry, options, READS, type Rule, WRITES, writes } from "../rule.js";
import { isUnseen } from "../text.js";

const api: Rule = (args) => {
  const { values, has } = options(args, "-X --method -f -F -H -q --jq");
  const document = values("-f -F").find((field) => field.startsWith("query=")) ?? "";
  const isQuery =
    /^query=\s*(\{|query\b)/.test(document) && !isUnseen(document) && !args.some((arg) => /mutation/.test(arg));
  if (args[0] === "graphql" && isQuery && !has("--input")) return READS;
  const method = values("-X --method").at(-1) ?? (has("-f -F --field --raw-field --input") ? "POST" : "GET");
  return /^(GET|HEAD)$/i.test(method) ? READS : writes("sends a request that may change GitHub");
};

const gh = bySubcommand(
  {
    api,
    "search status version": READS,
    "pr issue repo run workflow release gist label auth cache secret variable project config extension ruleset mr ci":
      bySubcommand({ "get list ls view status diff checks watch": READS, delete: DESTROYS }, "-R --repo", WRITES),
  },
  "-R --repo",
);

export const GITHUB: Entry[] = [
  {
    names: "gh glab",
    rule: gh,
    reads: [
      "gh api graphql -f query='{a}'",
      "gh pr create --help",
      "gh pr view 1",
      "gh api repos/a/b",
      "gh api -X GET a -f b=c",
    ],
    writes: ["gh api graphql -f query='mutation{a}'", "gh pr merge 1", "gh api a -f b=c"],
  },
];
