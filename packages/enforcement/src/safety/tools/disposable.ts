import { posix } from "node:path";
import type { Invocation } from "./invocation.js";

const TEMPORARY_FOLDER = /^((\/private)?(\/tmp|\/var\/tmp|\/var\/folders)|\/dev\/shm)(\/|$)|\/AppData\/Local\/Temp\//i;
const TEMPORARY_EXPANSION = /^(\$\{?(TMPDIR|TMP|TEMP|RUNNER_TEMP)\b|\$\(mktemp\b|`mktemp\b)/;
const REBUILT_FOLDER =
  /(^|\/)(node_modules|dist|build|_build|target|out|coverage|tmp|\.?caches?|__pycache__|\.(next|nuxt|turbo|venv|tox|\w+_cache))(\/|$)/;
const REBUILT_FILE = /\.(pyc|o|tmp|pid|sock)$|^\/var\/lib\/apt\/lists(\/|$)/;
const LOOPBACK = /^(([\w.-]+\.)?localhost|[\w.-]+\.test|127(\.\d+){1,3}|0\.0\.0\.0|\[::1?\]|host\.docker\.internal|)$/i;

/** Goes by the text alone, so it also serves for another machine's paths. */
export function isTemporaryPath(path: string): boolean {
  const normal = posix.normalize(path);
  return TEMPORARY_FOLDER.test(normal) || TEMPORARY_EXPANSION.test(normal);
}

/** Whether a path's name shows that it is temporary, or that a build makes it again. */
export function isScratchPath(path: string): boolean {
  const normal = posix.normalize(path);

  // A user may well be called `build`.
  const belowHome = normal.replace(/^\/(home|Users)\/[^/]+/, "");
  return isTemporaryPath(normal) || REBUILT_FOLDER.test(belowHome) || REBUILT_FILE.test(normal);
}

/** Whether an address, with or without its scheme, is on the machine that uses it. `:3000/a` is, as in HTTPie. */
export function isLoopback(url: string): boolean {
  const [authority = ""] = url.replace(/^\w+:\/\//, "").split(/[/?#]/, 1);
  const hostAndPort = authority.slice(authority.lastIndexOf("@") + 1);
  const [host = ""] = /^(\[[^\]]*\]|[^:]*)/.exec(hostAndPort) ?? [];

  return LOOPBACK.test(host);
}

/** Whether a database's name shows that tests or a passing job made it: `shop_test`, `test_shop`, `tmp_import`. */
export function isScratchName(name: string): boolean {
  return /^(test|tmp|temp|scratch)(_\w+|_?db)$|^scratch$|\w[_-](test|tmp|scratch)(_?db|_?\d+)?$/i.test(name);
}

/** Whether a database's name, file or URL shows that it is in memory, temporary, or made anew by each test run. */
export function isDisposableDatabase(database: string, { isTemporary }: Invocation): boolean {
  if (/:memory:|mode=memory|:mem:/.test(database)) return true;

  const [address = ""] = database.split("?", 1);
  const name = posix.basename(address);
  if (isScratchName(name) || /(^|\w[_-])test\.(db|sqlite3?)$/.test(name)) return true;

  const file = address.replace(/^(file|sqlite3?):(\/\/)?/, "");
  return /^[/$`]|^[\w.-]+\//.test(file) && isTemporary(file);
}

/** Whether a framework is told to use its test database, or another disposable one. */
export function usesDisposableDatabase(invocation: Invocation): boolean {
  const { args, environment, values } = invocation;
  const settings = [...Object.entries(environment).map(([name, value]) => `${name}=${value}`), ...args];

  const urls = [environment.DATABASE_URL ?? [], values("--url --database-url -database")].flat();
  if (urls.length > 0) return urls.every((url) => isDisposableDatabase(url, invocation));

  return (
    settings.some((setting) => /^(RAILS|RACK|MIX|NODE|APP)_ENV=test(ing)?$/.test(setting)) ||
    values("--env --environment -e").some((name) => /^test(ing)?$/.test(name))
  );
}
