// Programs of which only the forms that show or check something are known.

import { always, byFlag, bySubcommand, CHECK, type Entry, options, query, READS, type Rule, UNKNOWN } from "../rule.js";
import { judgeTask } from "../tasks.js";

/** A check when the arguments, joined by spaces, match `form`. */
export const checkForm =
  (form: RegExp): Rule =>
  (args) =>
    form.test(args.join(" ")) ? judgeTask(["check", ...args]) : UNKNOWN;

const aws: Rule = (args) => {
  const [service, operation = ""] = options(args, "--profile --region --output --query --endpoint-url").operands;
  const isQuery = /^(ls|list|(describe|list)-.+|get-caller-identity|filter-log-events)$/.test(operation);

  return isQuery || (service === "logs" && operation === "tail") ? READS : UNKNOWN;
};

export const INSPECTORS: Entry[] = [
  {
    names: "ldd pdfinfo mdfind mdls vm_stat system_profiler findmnt lsusb lspci lsmod last",
    rule: always(READS),
    reads: ["ldd a"],
  },
  {
    // `--version` and `--help` are reads for every program in the table.
    names: "opencode claude codex gemini code lua elixir erl ghc kotlinc scala nginx ffmpeg pandoc protoc pre-commit",
    rule: query(/^-(V|version)$/),
    reads: ["opencode --version", "ffmpeg -version"],
    unknown: ["opencode run a", "pre-commit run"],
  },
  {
    names: "ffprobe identify",
    rule: (args) => (args.some((arg) => /^-(o|write|report)$/.test(arg)) ? UNKNOWN : READS),
    reads: ["identify a.png"],
    unknown: ["ffprobe -o a b"],
  },
  {
    names: "nvidia-smi",
    rule: query(/^( ?(-L|-q|--(query-[\w-]+|format)=\S+))*$/),
    reads: ["nvidia-smi"],
    unknown: ["nvidia-smi -r"],
  },
  { names: "ifconfig dmesg mount", rule: query(/^(-T)?$/), reads: ["dmesg"], unknown: ["dmesg -C", "mount -a"] },
  {
    names: "defaults launchctl",
    rule: query(/^(read|list|print)( |$)/),
    reads: ["defaults read a"],
    unknown: ["defaults write a b c"],
  },
  {
    names: "tmux",
    rule: query(/^(-V|(ls|list-\w+|capture-pane -p)( [-\w:.%]+)*)$/),
    reads: ["tmux ls"],
    unknown: ["tmux ls \\; kill-server"],
  },
  {
    names: "openssl",
    rule: query(
      /^(version( -a)?|x509( -in \S+| -(noout|text|dates|subject|issuer|enddate|fingerprint))+|rand -(hex|base64) \d+)$/,
    ),
    reads: ["openssl x509 -in a -noout -text"],
    unknown: ["openssl x509 -in a -out b"],
  },
  {
    names: "aws",
    rule: aws,
    reads: ["aws --region a s3 ls", "aws ec2 describe-vpcs"],
    unknown: ["aws s3 rm ls", "aws s3api get-object a"],
  },
  {
    names: "gcloud az",
    rule: query(
      /^(config|account|auth|projects|group|vm|compute instances|run services|container clusters) (list|show|describe|get-value)( |$)/,
    ),
    reads: ["gcloud config list"],
    unknown: ["gcloud projects delete list"],
  },
  {
    names: "xcodebuild",
    rule: query(/^-(list|version|showsdks)$/),
    reads: ["xcodebuild -list"],
    unknown: ["xcodebuild archive"],
  },
  {
    names: "flutter dart",
    rule: bySubcommand({ "analyze test": checkForm(/^/), doctor: query(/^(-v)?$/) }),
    checks: ["flutter analyze"],
    writes: ["flutter test --update-goldens"],
    unknown: ["dart fix --apply"],
  },
  {
    names: "rails",
    rule: checkForm(/^(test|routes|about|db:migrate:status|zeitwerk:check)( |$)/),
    checks: ["bin/rails routes"],
    unknown: ["rails db:migrate"],
  },
  {
    names: "prisma",
    rule: checkForm(/^(validate|migrate status|version)( |$)/),
    checks: ["npx prisma validate"],
    unknown: ["prisma format"],
  },
  {
    names: "alembic",
    rule: checkForm(/^(current|history|heads|show)( |$)/),
    checks: ["alembic heads"],
    unknown: ["alembic upgrade head"],
  },
  {
    names: "ty pyrefly phpstan",
    rule: checkForm(/^(check|analy[sz]e)(?!.* --(generate|add|suppress|remove))( |$)/),
    checks: ["ty check"],
    unknown: ["phpstan analyse --generate-baseline"],
  },
  {
    names: "madge depcheck publint",
    rule: byFlag({ "-i --image": UNKNOWN }, CHECK),
    checks: ["npx madge --circular src"],
    unknown: ["madge -i a.svg src"],
  },
];
