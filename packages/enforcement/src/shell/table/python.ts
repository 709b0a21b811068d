import {
  byFlag,
  bySubcommand,
  CHECK,
  type Entry,
  INLINE,
  options,
  outputFlag,
  outputs,
  query,
  READS,
  type Rule,
  rewrites,
  UNKNOWN,
  WRITES,
  wrapper,
  wraps,
  writes,
} from "../rule.js";

const python: Rule = (args) => {
  const at = args.findIndex((arg) => !/^-[BEIOSsuq]+$/.test(arg));
  const [first = "-", ...rest] = at < 0 ? [] : args.slice(at);
  if (first === "-m")
    return /^(pytest|unittest|pip|mypy|ruff|black|isort|flake8|pylint|pyright|venv|json\.tool|py_compile|compileall|tox)$/.test(
      rest[0] ?? "",
    )
      ? wraps(rest)
      : UNKNOWN;
  if (first === "-V") return READS;
  return first === "-" || first.startsWith("-c") ? INLINE : UNKNOWN;
};

const pip = bySubcommand({
  "list show freeze check tree index inspect": outputFlag("--log --log-file"),
  "config cache": query(/^(list|get|dir|info)\b/, WRITES),
  "install uninstall download wheel sync compile": writes("changes packages"),
});
const RUN_VALUED = "--with --python -p --project --group --extra --package --env-file --from";
const condaRun = wrapper("-n --name -p --prefix", 0, "--cwd");
const run = wrapper(RUN_VALUED, 0, "--directory");
const format = rewrites("--config -l --line-length --select --ignore --exclude --profile");
const formatter = byFlag({ "--check --check-only --diff": CHECK }, format);
const ruffCheck = byFlag(
  { "--fix --fix-only --add-noqa": format, "-o --output-file": outputFlag("-o --output-file") },
  CHECK,
);

const MANAGES = {
  pip,
  "env python tool": query(/^(list|info|find|dir)\b/),
  "show tree list info": READS,
  "add remove sync lock install uninstall update init venv create": WRITES,
};

export const PYTHON: Entry[] = [
  {
    names: "python",
    rule: python,
    reads: ["python3 -V"],
    checks: ["python3.12 -m pytest"],
    writes: ["python -m pip install a"],
    unknown: ["python -c 'print(1)'", "python -m ls"],
  },
  { names: "pip", rule: pip, reads: ["pip3 list"], writes: ["pip list --log a", "pip install a"] },
  {
    names: "uv poetry pipenv pdm pipx",
    rule: bySubcommand({ run, ...MANAGES }),
    reads: ["uv pip list"],
    checks: ["uv run --with a pytest"],
    writes: ["poetry add a"],
  },
  {
    names: "conda",
    rule: bySubcommand({ run: condaRun, ...MANAGES }),
    reads: ["conda env list"],
    checks: ["conda run -n a pytest"],
  },
  { names: "uvx", rule: run, checks: ["uvx ruff check"] },
  {
    names: "pytest unittest tox nox mypy pyright flake8 pylint py_compile compileall",
    rule: byFlag({ "--snapshot-update --inline-snapshot --install-types": WRITES }, CHECK),
    checks: [".venv/bin/pytest -q"],
    writes: ["pytest --snapshot-update"],
  },
  {
    names: "ruff",
    rule: bySubcommand({ "rule linter config version": READS, check: ruffCheck, format: formatter }),
    checks: ["ruff check ."],
    writes: ["ruff check --fix", "ruff format"],
  },
  { names: "black isort", rule: formatter, checks: ["black --check ."], writes: ["black ."] },
  {
    names: "json.tool",
    rule: (args) => outputs(options(args, "--indent").operands.slice(1)),
    reads: ["python -m json.tool a"],
    writes: ["python -m json.tool a b"],
  },
  { names: "venv virtualenv", rule: rewrites("-p --python"), writes: ["python -m venv .venv"] },
];
