// Tells whether Python code plainly only reads and prints. Code reaches the world through modules, attributes and
// built-in functions, so the first two must be listed here, and the built-ins that reach further are refused.

import { list } from "../text.js";
import { isReadOnlySql } from "./sqlite.js";
import { argumentsAt, fieldsOf, literalOf, MAX_CODE_LENGTH, type Token, textOf } from "./tokens.js";

const MODULES = new Set(
  list(`json sys os os.path re math statistics collections itertools functools datetime time pathlib glob fnmatch csv
    tomllib tomli toml yaml configparser ast hashlib base64 textwrap pprint string platform sysconfig difflib decimal
    unicodedata uuid urllib.parse importlib.metadata importlib.util inspect sqlite3 shutil
    xml.etree.ElementTree random struct html fractions operator typing`),
);

/** Importing these changes nothing, but code may only ask them for their version and their place. */
const LIBRARIES = new Set(
  list(`numpy pandas scipy sklearn torch tensorflow jax transformers matplotlib PIL cv2 django flask fastapi starlette
    pydantic sqlalchemy requests httpx aiohttp pytest click rich openai anthropic boto3 redis celery setuptools typer
    playwright selenium bs4 lxml openpyxl docx pptx fitz pypdf PyPDF2 pdfplumber reportlab seaborn plotly streamlit uvicorn
    psycopg2 dotenv jinja2 tqdm torchvision datasets sympy networkx polars pyarrow duckdb tkinter pygame mcp`),
);

/** With these libraries, code may also use `DATA_ATTRIBUTES`, which load, show or compute. */
const DATA_LIBRARIES = new Set(list("numpy pandas scipy scipy.stats PIL openpyxl pdfplumber pypdf PyPDF2 fitz"));
const DATA_ATTRIBUTES = new Set(
  list(`read_csv read_json read_excel read_parquet DataFrame Series shape columns dtype dtypes head tail describe info loc
    iloc iterrows groupby value_counts unique nunique isna isnull notna dropna fillna astype sort_values reset_index to_dict
    tolist to_list sum min max abs round std var corr any all array arange linspace zeros ones where argmax argmin argsort
    percentile quantile ndim stats norm beta cdf ppf ttest_ind ttest_rel pearsonr spearmanr Image size mode width height
    getpixel getbbox load_workbook sheetnames worksheets active iter_rows max_row max_column cell PdfReader pages
    page_count extract_text extract_tables get_text`),
);
const ABOUT_A_MODULE = new Set(list("__version__ __file__ __path__ __name__ __doc__ VERSION"));

const ATTRIBUTES = new Set(
  list(`load loads dump dumps safe_load safe_load_all safe_dump JSONDecodeError YAMLError stdin stdout stderr argv exit
    version version_info major minor executable prefix platform maxsize path environ getenv getcwd listdir scandir walk
    sep cpu_count exists isfile isdir islink getsize getmtime basename dirname abspath realpath relpath normpath splitext
    expanduser Path cwd home read_text read_bytes glob iglob rglob iterdir is_file is_dir is_symlink stat st_size st_mtime
    name stem suffix parent parents parts resolve relative_to as_posix with_suffix joinpath fnmatch read readline
    readlines seek tell close flush buffer split rsplit splitlines join strip lstrip rstrip startswith endswith lower
    upper title capitalize find rfind index count format encode decode ljust rjust center zfill partition rpartition
    removeprefix removesuffix isdigit isalpha isalnum isspace isupper islower hex get keys values items append extend
    insert pop add discard update setdefault sort reverse union intersection difference issubset compile search
    match fullmatch findall finditer sub escape group groups groupdict start end span I M S IGNORECASE MULTILINE DOTALL
    Counter defaultdict OrderedDict deque most_common chain islice groupby product combinations permutations reduce sqrt
    floor ceil log log2 log10 exp pi inf mean median stdev datetime date time timedelta timezone utc UTC now utcnow today
    fromtimestamp utcfromtimestamp fromisoformat isoformat strftime strptime timestamp total_seconds days year month day
    reader DictReader fieldnames ConfigParser sections parse unparse literal_eval get_docstring iter_child_nodes body
    lineno end_lineno module names id attr func args arg value FunctionDef AsyncFunctionDef ClassDef Import ImportFrom
    Call Name Attribute Assign md5 sha1 sha256 hexdigest b64decode b64encode urlsafe_b64decode dedent indent shorten
    pprint pformat python_version machine get_paths unified_diff Decimal normalize uuid4 urlparse parse_qs quote unquote
    Random seed randint choice sample shuffle unpack unpack_from calcsize unescape Fraction itemgetter from_bytes
    to_bytes bit_length pow sin cos tan atan2 radians degrees comb factorial isclose lastgroup subn weekday hour minute
    second seconds casefold isnumeric symmetric_difference difference_update SequenceMatcher ratio fromstring
    util signature getsource find_spec origin which getroot tag text attrib iter findtext metadata connect cursor fetchall fetchone fetchmany description row_factory Row sqlite_version`),
);

const REFUSED_NAMES = new Set(
  list("eval exec compile getattr setattr delattr globals locals vars breakpoint help class case allow_pickle"),
);

const TOKEN =
  /[ \t]+|\\\r?\n|#[^\r\n]*|(?<prefix>[rbfu]{0,2})(?<quote>'''|"""|'|")(?<body>(?:\\[\s\S]|(?!\k<quote>)[^\\])*)\k<quote>|(?<name>[a-z_]\w*)|(?<other>\d+(?:\.\d+)?|[-+*/%&|^~<>=!.,:;()[\]{}\r\n])/iy;

/** The code in an f-string's fields comes after all the rest. Undefined for what is not understood. */
function tokenize(code: string): Token[] | undefined {
  const tokens: Token[] = [];
  const pieces = [code];

  for (const piece of pieces) {
    for (let at = 0; at < piece.length; at = TOKEN.lastIndex) {
      TOKEN.lastIndex = at;
      const groups = TOKEN.exec(piece)?.groups;
      if (!groups) return undefined;

      const { prefix = "", body, name, other } = groups;
      if (name) tokens.push({ type: "name", text: name });
      if (other) tokens.push({ type: "other", text: other });
      if (body === undefined) continue;

      const fields = /f/i.test(prefix) ? fieldsOf(body, "{") : [];
      if (!fields || fields.some((field) => field.includes("#"))) return undefined;

      tokens.push({ type: "string", text: body });
      pieces.push(...fields);
    }
    tokens.push({ type: "other", text: ";" });
  }
  return tokens;
}

function isListedMember(module: string, name: string): boolean {
  return DATA_LIBRARIES.has(module) ? DATA_ATTRIBUTES.has(name) : MODULES.has(module) && ATTRIBUTES.has(name);
}

/** Takes the import statements out. Undefined if one brings in a name that is not listed. */
function splitImports(tokens: Token[]): { modules: string[]; rest: Token[] } | undefined {
  const modules: string[] = [];
  const rest: Token[] = [];

  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at] as Token;
    if (!/^(import|from)$/.test(textOf(token))) {
      rest.push(token);
      continue;
    }

    const words: string[] = [];
    for (; at < tokens.length && !/^[;\r\n]$/.test(textOf(tokens[at])); at++) words.push(textOf(tokens[at]) || "?");

    const statement = words
      .join(" ")
      .replaceAll(" . ", ".")
      .replace(/ \( (.*) \)$/, " $1");
    const [, source, imported] = /^(?:from (\S+) )?import (.+)$/.exec(statement) ?? [];
    if (imported === undefined || /\b(os|Path) as /.test(imported)) return undefined;

    const names = imported.split(" , ").map((name) => name.replace(/ as \w+$/, ""));
    if (source && !names.every((name) => isListedMember(source, name))) return undefined;

    modules.push(...(source ? [source] : names));
  }
  return { modules, rest };
}

/** `modeAt` is the place of the mode among the arguments: second for `open`, first for a path's method. */
function opensToRead(args: Token[][] | undefined, modeAt: number): boolean {
  const isReadMode = (tokens: Token[]): boolean => /^r[bt]?$/.test(literalOf(tokens) ?? "");

  const isHarmless = (argument: Token[], at: number): boolean => {
    const [first = "", second, third] = argument.map(textOf);
    if (first === "*") return false;
    if (second !== "=" || third === "=") return at < modeAt || isReadMode(argument);

    return first === "mode" ? isReadMode(argument.slice(2)) : /^(encoding|errors|newline)$/.test(first);
  };
  return args?.every(isHarmless) ?? false;
}

/** On `os`, on `Path` or with one argument, `replace` moves a file. */
function replacesText(tokens: Token[], at: number): boolean {
  const args = argumentsAt(tokens, at + 1) ?? [];
  const isMover = (token: Token | undefined): boolean => /^(os|Path)$/.test(textOf(token));
  const isPassedOn = tokens.some((token, i) => isMover(token) && !/^[.(]$/.test(textOf(tokens[i + 1])));

  return args.length >= 2 && args.every(([first]) => textOf(first) !== "*") && !isMover(tokens[at - 2]) && !isPassedOn;
}

function isKnownAttribute(tokens: Token[], at: number, modules: ReadonlySet<string>): boolean {
  const name = textOf(tokens[at]);
  const owner = tokens
    .slice(Math.max(0, at - 4), at - 1)
    .map(textOf)
    .join(" ");

  switch (name) {
    case "open":
      return opensToRead(argumentsAt(tokens, at + 1), 0);
    case "copy":
      return !modules.has("shutil") && !modules.has("pathlib");
    case "write":
      return / std(out|err)$/.test(owner);
    case "execute":
      return isReadOnlySql(literalOf(argumentsAt(tokens, at + 1)?.[0]) ?? "?");
    case "replace":
      return replacesText(tokens, at);
    case "path":
      // A change to `sys.path` changes what an import runs.
      return !/(^| )sys$/.test(owner) || /^[):]$/.test(textOf(tokens[at + 1]));
    default:
      return ATTRIBUTES.has(name) || ABOUT_A_MODULE.has(name);
  }
}

function isDataAttribute(tokens: Token[], at: number, modules: ReadonlySet<string>): boolean {
  const name = textOf(tokens[at]);
  const args = argumentsAt(tokens, at + 1);

  // An array's `dump` and a table's `to_string` write to the file that they are given.
  if (name === "dump") return false;
  // NumPy's `load` takes a mode, in which a change to the array is a change to the file.
  if (name === "load") return args?.length === 1 && textOf(args[0]?.[0]) !== "*";
  if (name === "to_string") return args?.every(([key, sign]) => textOf(sign) === "=" && textOf(key) !== "buf") ?? false;

  // Given only a path, the `open` of these libraries reads it.
  const owner = textOf(tokens[at - 2]);
  const library = owner === "Image" ? "PIL" : owner;
  if (name === "open" && /^(PIL|pdfplumber|fitz)$/.test(library)) return args?.length === 1 && modules.has(library);

  return DATA_ATTRIBUTES.has(name) || isKnownAttribute(tokens, at, modules);
}

export function isReadOnlyPython(code: string): boolean {
  // A declared encoding changes how the rest is read.
  if (code.length > MAX_CODE_LENGTH || /^[ \t]*#.*coding[:=](?! ?utf-8)/m.test(code)) return false;

  const all = tokenize(code);
  const split = all && splitImports(all);
  if (!split) return false;

  const modules = new Set(split.modules);
  const others = split.modules.filter((module) => !MODULES.has(module));
  const handlesData = others.length > 0 && others.every((module) => DATA_LIBRARIES.has(module));
  if (!handlesData && !others.every((module) => LIBRARIES.has(module))) return false;

  // Inside brackets, a line may break between a dot and its attribute.
  const tokens = split.rest.filter((token) => !/^[\r\n]$/.test(textOf(token)));

  return tokens.every(({ type, text }, at) => {
    if (type !== "name") return true;

    if (textOf(tokens[at - 1]) === ".") {
      if (handlesData) return isDataAttribute(tokens, at, modules);

      return others.length > 0
        ? /^(version|executable|cuda|is_available)$/.test(text) || ABOUT_A_MODULE.has(text)
        : isKnownAttribute(tokens, at, modules);
    }
    if (text === "open") return opensToRead(argumentsAt(tokens, at + 1), 1);

    return !REFUSED_NAMES.has(text) && (!text.startsWith("__") || text === "__name__");
  });
}
