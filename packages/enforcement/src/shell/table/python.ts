import { isReadOnlyPython } from "../read-only/python.js";
import {
  byFlag,
  bySubcommand,
  CHECK,
  type Entry,
  INLINE,
  inlineCode,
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
import { isCheckName, orScript } from "../tasks.js";

const django = bySubcommand({
  "test check showmigrations": CHECK,
  makemigrations: byFlag({ "--dry-run": CHECK }, UNKNOWN),
});

const python: Rule = (args, input) => {
  const at = args.findIndex((arg, i) => !/^-([BEIOSsuq]+|W.*)$/.test(arg) && args[i - 1] !== "-W");
  const [first = "-", ...rest] = at < 0 ? [] : args.slice(at);
  if (first === "-m" && /^(site|sysconfig|platform)$/.test(rest.join(" "))) return READS;
  if (first === "-m")
    return /^(pytest|unittest|pip|mypy|ruff|black|isort|flake8|pylint|pyright|venv|json\.tool|py_compile|compileall|tox|coverage|pipdeptree|alembic)$/.test(
      rest[0] ?? "",
    )
      ? wraps(rest)
      : UNKNOWN;
  if (first === "-V") return READS;
  if (first === "-c") return inlineCode(rest[0], isReadOnlyPython);
  if (first === "-") return inlineCode(input, isReadOnlyPython);
  if (/(^|\/)manage\.py$/.test(first)) return django(rest);
  return first.startsWith("-c") ? INLINE : UNKNOWN;
};

const pip = bySubcommand({
  "list show freeze check tree index inspect": outputFlag("--log --log-file"),
  "config cache": query(/^(list|get|dir|info)\b/, WRITES),
  "install uninstall download wheel sync compile": writes("changes packages"),
});
const RUN_VALUED =
  "--with --python -p --project --group --extra --package --env-file --from --with-requirements --with-editable --only-group --no-group --index --spec";
const condaRun = wrapper("-n --name -p --prefix", 0, "--cwd");
const run = orScript((args) => {
  const verdict = wrapper(RUN_VALUED, 0, "--directory")(args);
  const { operands, has } = options(args, `${RUN_VALUED} --directory`, true);

  return has("-m --module")
    ? { ...verdict, runs: [{ ...verdict.runs?.[0], words: ["python", "-m", ...operands] }] }
    : verdict;
});
const format = rewrites("--config -l --line-length --select --ignore --exclude --profile");
const formatter = byFlag({ "--check --check-only --diff": CHECK }, format);
const ruffCheck = byFlag(
  { "--fix --fix-only --add-noqa": format, "-o --output-file": outputFlag("-o --output-file") },
  CHECK,
);

/** The environments of tox and the sessions of nox are tasks, such as `py312`, `lint` or `release`. */
const sessions: Rule = (args) => {
  const flags = "-e -s -m -t -f --session --sessions --tags";
  const { operands, values } = options(
    args.includes("--") ? args.slice(0, args.indexOf("--")) : args,
    `${flags} -c -p`,
  );
  const names = [...operands, ...values(flags)].flatMap((value) => value.split(","));

  const isCheck = (name: string): boolean =>
    /^(py(py)?[\d.]*(-([a-z]+\d+|unit|tests?|cov|lint))*|run|r|list|l|flake8|types?|typing)$/.test(name) ||
    isCheckName(name);
  return names.every(isCheck) ? CHECK : UNKNOWN;
};

const MANAGES = {
  pip,
  "env python tool": query(/^(list|info|find|dir)\b/),
  "show tree list info graph": READS,
  check: byFlag({ "--fix": WRITES }, CHECK),
  lock: byFlag({ "--check --dry-run": READS }, WRITES),
  "add remove sync install uninstall update init venv create": WRITES,
};

const MANAGER_VALUED = "-C --directory --project";
const manager = bySubcommand({ run, ...MANAGES }, MANAGER_VALUED);

export const PYTHON: Entry[] = [
  {
    names: "python",
    rule: python,
    reads: ["python3 -V", "python -c 'print(1)'"],
    checks: ["python3.12 -m pytest"],
    writes: ["python -m pip install a"],
    unknown: ["python -c 'import a'", "python -m ls"],
  },
  { names: "pip", rule: pip, reads: ["pip3 list"], writes: ["pip list --log a", "pip install a"] },
  {
    names: "uv poetry pipenv pdm pipx",
    rule: (args, input) => ({
      ...manager(args, input),
      folder: options(args, MANAGER_VALUED, true).values("-C --directory").at(-1),
    }),
    reads: ["uv pip list"],
    checks: ["uv run --with a pytest", "uv run -m pytest", "pdm run test", "pipenv run test", "poetry run lint"],
    unknown: ["pdm run fmt", "poetry run export", "uv run -m ls"],
    writes: ["poetry add a"],
  },
  {
    names: "conda mamba micromamba",
    rule: bySubcommand({ run: condaRun, "activate deactivate": CHECK, ...MANAGES }),
    reads: ["conda env list"],
    checks: ["conda run -n a pytest", "conda activate a && pytest"],
  },
  {
    names: "uvx",
    rule: (args) => run(args.map((arg) => arg.replace(/^([\w-]+)@(latest|[\d.]+)$/, "$1"))),
    checks: ["uvx ruff@0.6 check"],
  },
  {
    names:
      "pytest unittest mypy pyright basedpyright pycodestyle pydocstyle pyflakes vulture flake8 pylint py_compile compileall",
    rule: byFlag({ "--snapshot-update --inline-snapshot --install-types": WRITES }, CHECK),
    checks: [".venv/bin/pytest -q"],
    writes: ["pytest --snapshot-update", "pytest --force-regen", "pyright --createstub a"],
  },
  {
    names: "tox nox",
    rule: sessions,
    checks: ["tox", "tox -e py312-django42,lint -- tests/a.py", "nox -s tests"],
    unknown: ["tox -e format", "tox -e py312-format", "nox -s lint release"],
  },
  {
    names: "ruff",
    rule: bySubcommand({ "rule linter config version": READS, check: ruffCheck, format: formatter }),
    checks: ["ruff check ."],
    writes: ["ruff check --fix", "ruff format"],
  },
  {
    names: "coverage",
    rule: bySubcommand({ report: READS, run: (args) => (args[0] === "-m" ? wraps(["python", ...args]) : UNKNOWN) }),
    checks: ["coverage run -m pytest"],
    unknown: ["coverage run a.py"],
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
