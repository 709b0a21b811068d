import {
  always,
  byFlag,
  CHECK,
  type Entry,
  INLINE,
  options,
  outputs,
  query,
  READS,
  type Rule,
  UNKNOWN,
  wrapper,
  wraps,
  wrapsCode,
} from "../rule.js";
import { judgeScriptFile } from "../tasks.js";

/** These scripts only set variables, such as the path to a toolchain. They are files that anyone may edit, so they count as a check does. */
const ACTIVATES_TOOLS =
  /(^|\/)((bin|Scripts)\/activate|\.nvm\/nvm\.sh|\.cargo\/env|\.asdf\/asdf\.sh|profile\.d\/conda\.sh|sdkman-init\.sh|\.env(\.(local|test|development))?|\.(bashrc|zshrc|z?profile|bash_profile))$/;

const shell: Rule = (args, input) => {
  const { operands, has } = options(args, "-o -O --rcfile --init-file", true);
  if (has("--rcfile --init-file")) return INLINE;
  if (has("-n") && !has("-i -c")) return READS;
  if (has("-c")) return wrapsCode(operands[0], operands.slice(1));
  return operands.length === 0 || has("-s") ? wrapsCode(input) : judgeScriptFile(operands);
};

const env: Rule = (args) => {
  const { operands, has, values } = options(args, "-u --unset -C --chdir -S --split-string", true);
  return has("-S --split-string*")
    ? { ...INLINE, runs: wrapsCode([...values("-S --split-string*"), ...operands].join(" ")).runs ?? [] }
    : wraps(operands.slice(operands[0] === "-" ? 1 : 0), values("-C --chdir*").at(-1));
};

const time: Rule = (args) => {
  const { operands, values } = options(args, "-o --output -f --format", true);
  const verdict = outputs(values("-o --output*"));
  return verdict === READS ? wraps(operands) : { ...verdict, runs: [{ words: operands }] };
};

const sudo: Rule = (args) => {
  const { operands, has, values } = options(args, "-u -g -h -p -C -D -R -T -U --user --group --chdir", true);
  return operands.length === 0 || has("-e --edit -s -i -R")
    ? { ...UNKNOWN, runs: [{ words: operands }] }
    : wraps(operands, values("-D --chdir")[0]);
};

/** The command in it is followed, but the program does more than start that, so it is no read. */
const starter =
  (valued = "", skipped = 0): Rule =>
  (given) => {
    // The dash of `su - me` is an option.
    const args = given[0] === "-" ? given.slice(1) : given;
    const words = options(args, valued, true).operands.slice(skipped);
    const at = args.findIndex((arg) => /^(-[a-z]?c|--command)$/.test(arg));
    const code = at >= 0 && at <= args.length - words.length ? args[at + 1] : undefined;

    return { ...UNKNOWN, runs: code === undefined ? [{ words }] : (wrapsCode(code).runs ?? []) };
  };

export const SHELL: Entry[] = [
  {
    names: `: true false test [ echo printf cd pushd popd dirs export declare typeset local readonly unset set shopt shift read getopts
      exit return break continue wait sleep type which whereis jobs umask ulimit seq yes expr let clear help`,
    rule: always(READS),
    reads: ["cd a && echo 'rm b'", "export A=1"],
    writes: ["echo $(rm a)"],
    unknown: ["export LD_PRELOAD=a.so"],
  },
  {
    names: "mapfile readarray",
    rule: byFlag({ "-C": INLINE }, READS),
    reads: ["mapfile -t a < b"],
    unknown: ["mapfile -C x a"],
  },
  {
    names: "sh bash zsh dash ksh",
    rule: shell,
    reads: ["bash -lc 'ls'", "bash -euo pipefail -c ls"],
    writes: ["sh -c 'rm a'", "bash <<E\nrm a\nE"],
    checks: ["bash scripts/run-tests.sh", "./lint.sh src/"],
    unknown: [
      "cat a | sh",
      "bash a.sh",
      "./build.sh",
      "./test.sh --record",
      "./test.sh accept",
      "sh test-deploy.sh",
      "deploy/test.sh",
    ],
  },
  {
    names: "eval",
    rule: (args) => wrapsCode(args.join(" ")),
    reads: ["eval ls"],
    writes: ["eval 'rm a'"],
    unknown: ['eval "$a"'],
  },
  {
    names: "trap",
    rule: (args) => {
      const [code = ""] = args.slice(args[0] === "--" ? 1 : 0);
      return code.startsWith("-") ? READS : wrapsCode(code);
    },
    reads: ["trap - EXIT"],
    writes: ["trap -- 'rm a' EXIT", "trap 'rm a' EXIT"],
  },
  {
    names: "source .",
    rule: ([script = ""]) => (ACTIVATES_TOOLS.test(script) ? CHECK : INLINE),
    checks: ["source .venv/bin/activate && pytest", ". ~/.nvm/nvm.sh", "set -a; . ./.env", "source ~/.zshrc"],
    unknown: ["source a.sh", "source .env.sh"],
  },
  {
    names: "env",
    rule: env,
    reads: ["env", "env A=1 ls"],
    writes: ["env - rm a", "env -C a rm b"],
    unknown: ["env PAGER=x git log"],
  },
  {
    names: "command",
    rule: (args) => (options(args, "", true).has("-v -V") ? READS : wrapper()(args)),
    reads: ["command -v rm"],
    writes: ["command rm -v a"],
  },
  { names: "builtin nohup setsid busybox cross-env", rule: wrapper(), reads: ["builtin pwd"], writes: ["nohup rm a"] },
  { names: "exec", rule: wrapper("-a"), reads: ["exec ls"], writes: ["exec > a"] },
  {
    names: "nice ionice stdbuf",
    rule: wrapper("-n -c -i -o -e --adjustment"),
    reads: ["nice -n 5 ls"],
    writes: ["stdbuf -oL rm a"],
  },
  {
    names: "timeout gtimeout",
    rule: wrapper("-s -k --signal --kill-after", 1),
    reads: ["timeout 5 ls"],
    writes: ["timeout -k 1 5 rm a"],
  },
  {
    names: "chronic unbuffer caffeinate fakeroot shx toybox pkexec",
    rule: starter("-t -w --user"),
    unknown: ["chronic ls"],
    writes: ["npx shx rm a"],
  },
  {
    names: "flock taskset chrt su script",
    rule: starter("-w -E -s --timeout --shell", 1),
    unknown: ["flock a ls"],
    writes: [
      "flock -w 5 a rm b",
      "flock a -c 'rm b'",
      "su me -c 'rm a'",
      "su - me -c 'rm a'",
      "script -qc 'rm a' /dev/null",
    ],
  },
  { names: "time", rule: time, reads: ["time ls"], writes: ["/usr/bin/time -o a ls"] },
  { names: "sudo doas", rule: sudo, reads: ["sudo ls"], writes: ["sudo -u a rm b"] },
  {
    names: "watch",
    rule: (args) => wrapsCode(options(args, "-n --interval", true).operands.join(" ")),
    reads: ["watch -n 1 ls"],
    writes: ["watch 'rm a'"],
  },
  { names: "alias", rule: query(/^[\w -]*$/), reads: ["alias ll"], unknown: ["alias ls=rm"] },
];
