import { posix } from "node:path";

/** Prose and pictures. */
const DOCUMENT = /\.(md|mdx|markdown|rst|adoc|asciidoc|org|txt|log|pdf|png|jpe?g|gif|webp|svg|ico)$/;
const NOTICE = /^(readme|licen[sc]e|copying|notice|authors|contributors|changelog|changes|codeowners|todo)(-\w+)?$/;
/** Diffs, backups and examples, which nothing runs. */
const SIDE_FILE = /\.(patch|diff|orig|rej|bak|tmp|example|sample)$/;
/** Settings that only git, an editor or an agent reads. */
const TOOL_FILE = /^(\.git(ignore|attributes|keep)|\.mailmap|\.editorconfig|\.ds_store|opencode\.jsonc?)$/;
const TOOL_FOLDER = /(^|\/)\.(idumb|opencode|claude|cursor|changeset|github|git|vscode|idea)\//;
/** What a run of tests leaves behind. */
const LEFTOVER =
  /(^|\/)(__pycache__|\.(pytest|mypy|ruff)_cache|\.turbo|\.nyc_output|node_modules)\/|(^|\/)\.(coverage|eslintcache)$|\.(pyc|tsbuildinfo)$|^(coverage|htmlcov|test-results|playwright-report)\//;
/** Text that a build or a test reads. */
const INPUT = /(^|\/)(cmakelists|(requirements|constraints)[\w.-]*|requirements\/[\w.-]+)\.txt$/;
const TEST_DATA = /(^|\/)(testdata|fixtures?|__fixtures__|__snapshots__|snapshots|golden)\//;

/**
 * Whether a change to this file can change the result of a check. The path is relative to the project's root, with
 * forward slashes. What lies outside the project is no source.
 */
export function isSourceFile(path: string): boolean {
  const lower = path.toLowerCase();
  if (/^(\/|[a-z]:[\\/]|\.\.\/)/.test(lower)) return false;

  if (TOOL_FOLDER.test(lower) || LEFTOVER.test(lower)) return false;
  if (INPUT.test(lower) || TEST_DATA.test(lower)) return true;

  const name = posix.basename(lower);
  return ![DOCUMENT, NOTICE, SIDE_FILE, TOOL_FILE].some((kind) => kind.test(name));
}
