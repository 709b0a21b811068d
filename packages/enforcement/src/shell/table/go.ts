import { byFlag, bySubcommand, CHECK, type Entry, outputs, query, READS, rewrites, UNKNOWN, WRITES } from "../rule.js";

const go = bySubcommand({
  "test build vet": byFlag({ "-exec -toolexec -vettool": UNKNOWN, "-update": WRITES }, (args) => {
    const output = outputs(args.flatMap((arg, i) => (args[i - 1] === "-o" ? arg : (/^-o=(.+)/.exec(arg)?.[1] ?? []))));
    return output === READS ? CHECK : output;
  }),
  "version doc list help": byFlag(
    {
      "-toolexec --toolexec": UNKNOWN,
      "-mod": (args) => (args.some((arg) => /^(-mod=)?mod$/.test(arg)) ? WRITES : READS),
    },
    READS,
  ),
  tool: query(/^cover -func[= ]\S+$/),
  env: byFlag({ "-w -u --w --u": WRITES }, READS),
  mod: bySubcommand({ "graph why verify": READS, edit: query(/^-(json|print)$/, WRITES) }, "", WRITES),
  "get install generate fmt fix clean work": WRITES,
});

export const GO: Entry[] = [
  {
    names: "go",
    rule: go,
    reads: ["go env"],
    checks: ["go test -count=1 ./..."],
    writes: ["go mod tidy", "go build -o a", "go build -o=a", "go test ./a --update"],
    unknown: ["go run ."],
  },
  {
    names: "gofmt goimports gofumpt",
    rule: byFlag({ "-w --w": rewrites("-r") }, READS),
    reads: ["gofmt -l ."],
    writes: ["gofmt --w .", "gofmt -w ."],
  },
  {
    names: "golangci-lint",
    rule: bySubcommand({ run: byFlag({ "--fix": WRITES }, CHECK), "version linters": READS }),
    checks: ["golangci-lint run"],
    writes: ["golangci-lint run --fix"],
  },
];
