// What a name says about a file: whether a tool makes it again, or only a person could.

/** A pattern for whole names. Each alternative is a regular expression in which `.` is a dot and `*` is any text. */
function anyOf(alternatives: string): RegExp {
  const pattern = alternatives.trim().split(/\s+/).join("|").replaceAll(".", "\\.").replaceAll("*", ".*");

  return new RegExp(`^(${pattern})$`, "i");
}

/** Only a tool fills a folder with such a name, so nothing inside is looked at, and it need not be ignored. */
export const TOOL_FOLDER = anyOf(`
  node_modules bower_components jspm_packages .pnpm-store .npm .next .nuxt .output .svelte-kit .astro .angular .vite
  .turbo .nx .swc .docusaurus .nyc_output .expo .metro .serverless .aws-sam cdk.out storybook-static
  playwright-report .*cache __pycache__ *.egg-info *.dist-info .eggs .tox .nox .venv .hypothesis
  .ipynb_checkpoints __pypackages__ site-packages htmlcov .pixi .gradle .kotlin .bloop .metals .cxx .dart_tool .build
  DerivedData *.dSYM CMakeFiles cmake-build-* autom4te.cache .deps .libs .lake .stack-work dist-newstyle elm-stuff
  zig-cache zig-out .direnv .terraform
`);

/** A folder that holds one of these was made by a tool, whatever it is called. */
export const TOOL_FOLDER_MARKERS = ["CACHEDIR.TAG", "pyvenv.cfg", "CMakeCache.txt", "conda-meta"];

/** Installed packages, if git ignores the folder. They come with keys and databases for their own tests. */
export const PACKAGES_FOLDER = anyOf("vendor deps _deps Pods Carthage venv virtualenv .yarn third_party");

/** Usually output, but people put their own files there too. */
export const OUTPUT_FOLDER = anyOf(`
  _?(dist|build|out|target|coverage) (dist|build|out|coverage)[-_.]* *[-_.](dist|build|out) builddir outputs? obj _site
  test-?(results|output|reports) .?te?mp .?logs? caches? (__)?generated(__)? bazel-*
`);

/** Output only if git ignores it, since many projects keep sources under these names. */
export const IGNORED_OUTPUT_FOLDER = anyOf(`
  bin lib libs es esm cjs umd types typings gen pkg public site static release debug artifacts reports bundles? compiled
  .vercel .netlify .vs
`);

/** No person writes such a file, so it need not be ignored. */
export const TOOL_FILE = anyOf(`
  *.py[co] *.o *.class *.tsbuildinfo *.gc(da|no) *.prof(raw|data) *.[io]lean *.hi *.beam *.elc .DS_Store Thumbs.db
  .eslintcache .stylelintcache .coverage .coverage.* .phpunit.result.cache (npm|yarn|pnpm|lerna)-(debug|error).log*
`);

/** Usually output, or what an editor, a merge or a crash left behind. */
export const OUTPUT_FILE = anyOf(`
  *.log *.log.[0-9]+(.gz)? *.te?mp *.pid *.cache *.map *.min.(js|css) *.(a|so|dylib|dll|exe|lib|pdb|wasm|jar|war|whl)
  *.(aux|toc|fls|fdb_latexmk|synctex.gz|bbl|blg) *.(out|prof|cpuprofile|heapsnapshot|lcov) lcov.info coverage.(xml|json|html|txt)
  junit*.xml *.(orig|rej|sw[op]) *~ core.[0-9]+
`);

/** Output only if git ignores it. */
export const IGNORED_OUTPUT_FILE = anyOf(`
  *[._-](generated|gen|pb|pb2|g|bundle).* *.d.ts *.(d|obj|tgz|gem|apk|aab|ipa|vsix|node|test) *.lock *-lock.(json|yaml)
  .pnp.* tags compile_commands.json
`);

/** The extensions of the sources from which a file of each extension is built beside them. */
export const BUILT_FROM = new Map([
  [".js", [".ts", ".tsx", ".jsx", ".coffee", ".res"]],
  [".css", [".scss", ".sass", ".less"]],
  [".pdf", [".tex", ".typ"]],
  [".html", [".md", ".rst", ".qmd"]],
  [".c", [".pyx", ".y", ".l"]],
  [".mo", [".po"]],
]);

export const IRREPLACEABLE_FOLDER = anyOf("uploads backups");

/** No build makes these again, even where they lie among its output. */
export const IRREPLACEABLE_FILE = anyOf(`
  .env(rc)? .env[._-]* *.env .dev.vars *.(key|p12|pfx|p8|jks|keystore|kdbx|gpg) (?!cacert)*.pem id_(rsa|dsa|ecdsa|ed25519)
  *.(db|db3|sqlite3?|duckdb|mdb|rdb)(-wal)? *.tfstate(.backup)? *.tfvars .?(secrets?|credentials?)(.(json|ya?ml|toml|txt))?
  (notes?|todo)([-_][\\w-]+)?.(md|txt|org)
`);

/** What people keep out of git because it is theirs alone: settings, writing, data and pictures. */
export const PERSONAL_FILE = anyOf(`
  *.local *[._-]local.* local[._-]* *.override.* *(secret|credential|password|token|service-?account)* .*rc
  *(config|settings)* *.(ini|conf|toml|ya?ml|properties|crt) *.(md|txt|org|rst|docx?|odt|ipynb)
  *.(csv|tsv|xlsx?|parquet|jsonl|sql|dump|bak)(.gz)? *.(psd|sketch|fig|blend) *.(pt|pth|ckpt|safetensors|h5|pkl)
`);

export const PERSONAL_FOLDER = anyOf(`
  .?(*[-_]|pg|db)?data datasets? db databases? uploads? media storage backups? dumps? .?notes .?private .?personal
  .?local .?scratch drafts .?secrets? keys certs? volumes
`);

/** Below one of these, a folder called `build` or `logs` is source code. */
export const SOURCE_FOLDER = anyOf("src source sources app lib internal cmd include scripts");

/** Caches in the home folder, which their tools fill again. */
export const HOME_CACHES = `
  .cache Library/Caches Library/Developer/Xcode/DerivedData AppData/Local/npm-cache AppData/Local/pip/Cache .npm
  .pnpm-store .local/share/pnpm/store Library/pnpm/store .yarn/cache .yarn/berry/cache .bun/install/cache .node-gyp
  .cargo/registry .cargo/git go/pkg .gradle/caches .gradle/daemon .gradle/wrapper .m2/repository .ivy2/cache
  .nuget/packages .composer/cache .pub-cache .cocoapods/repos .ccache .conda/pkgs .bundle/cache .terraform.d/plugin-cache
`
  .trim()
  .split(/\s+/);
