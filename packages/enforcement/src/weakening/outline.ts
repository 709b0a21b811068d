import { termsOf } from "./assertions.js";
import { configOf, isCheckConfig } from "./config.js";
import type { Found, SourceFile } from "./found.js";
import { findInGo } from "./go.js";
import { findInJavaScript } from "./javascript.js";
import { findInPython } from "./python.js";
import { findInRust } from "./rust.js";
import { type Token, tokenize } from "./tokens.js";
import type { Language, Outline } from "./types.js";

const MAX_OUTLINED_CHARS = 512 * 1024;

const NOT_THE_PROJECTS =
  /(^|\/)(node_modules|vendor|\.?venv|site-packages|dist|target|testdata|(__)?fixtures(__)?|\.idumb)\//;
const TEST_FOLDER = /(^|\/)(tests?|specs?|__tests__|e2e|testing|test[-_]?(utils?|helpers?))\//i;
const TEST_NAME = /(^|[/._-])(tests?|spec|cy|conftest)([._-][^/]*)?\.\w+$/i;
const HELPER_MODULE = /helper|util|support|testing|common|shared|conftest|assert|harness/i;

const READERS: Record<Language, (tokens: readonly Token[], file: SourceFile) => Found> = {
  javascript: findInJavaScript,
  python: findInPython,
  go: findInGo,
  rust: findInRust,
};

/** Whether a file may hold tests, their helpers, or the settings of a check. The path is from the project's root. */
export function bearsOnTests(path: string): boolean {
  return !NOT_THE_PROJECTS.test(path) && (isCheckConfig(path) || languageOf(path) !== undefined);
}

/** Undefined for a file that is too long or does not parse. Nothing can be said of that. */
export function outlineOf(path: string, text: string): Outline | undefined {
  if (text.length > MAX_OUTLINED_CHARS) return undefined;
  const source = text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");

  const isConfig = isCheckConfig(path);
  const config = isConfig ? configOf(path, source) : undefined;
  if (isConfig && !config) return undefined;

  const language = isConfig && !path.endsWith("conftest.py") ? undefined : languageOf(path);
  const tokens = language ? tokenize(source, language) : [];
  if (!tokens) return undefined;

  const { tests, helpers, spans } = READERS[language ?? "javascript"](tokens, { path, source });
  const isInTest = new Uint8Array(tokens.length);
  for (const { start, end } of spans) isInTest.fill(1, start, end);

  const outside = tests.length > 0 ? tokens.filter((_, at) => !isInTest[at]) : [];
  return {
    tests,
    helpers: helpers.filter(({ assertions }) => tests.length > 0 || assertions.length > 0),
    terms: [...new Set(termsOf(outside, { start: 0, end: outside.length }))],
    imports: importedHelpers(source),
    ...(config && { config }),
  };
}

function languageOf(path: string): Language | undefined {
  if (path.endsWith(".rs")) return "rust";
  if (path.endsWith("_test.go")) return "go";
  if (!TEST_FOLDER.test(path) && !TEST_NAME.test(path)) return undefined;
  if (path.endsWith(".py")) return "python";

  return /\.[cm]?[jt]sx?$/.test(path) ? "javascript" : undefined;
}

function importedHelpers(source: string): string[] {
  const imports = source.matchAll(
    /^import \{(?<names>[^{}]{1,2000})\} from ["'](?<module>\.[^"'\n]*)|^from (?<from>[\w.]+) import (?<list>\([^()]{1,2000}\)|.*)/gm,
  );

  return [...imports].flatMap(({ groups: { names, module, from, list } = {} }) =>
    HELPER_MODULE.test(module ?? from ?? "") ? ((names ?? list)?.match(/\w+/g) ?? []) : [],
  );
}
