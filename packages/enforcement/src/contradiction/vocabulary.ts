/** Folds inflections together. The result is a key for comparison, not always a word. */
export function stem(word: string): string {
  if (word.length < 3 || /[^a-z]/.test(word)) return word;
  return word
    .replace(/ie[sd]$/, "y")
    .replace(/(?<=..[^su])s$/, "")
    .replace(/(?<=[aeiouy].+)(?:ing|ed)$/, "")
    .replace(/e$/, "")
    .replace(/([^aeiou])\1$/, "$1");
}

const stems = (list: string): string[] => list.split(/[\s/]+/).map(stem);

interface Verb {
  action: string;
  wanted: boolean;
}

const verbs = (action: string, wanted: boolean, list: string): [string, Verb][] =>
  stems(list).map((word) => [word, { action, wanted }]);

const PLAIN_VERBS = `commit push merge rebase squash deploy publish release log mock cache retry sort format lint test
validate return throw ask send export import inline split wrap compress encrypt print document refactor rename limit
indent support ship sign upgrade pin catch translate minify bundle escape`;

export const VERBS: ReadonlyMap<string, Verb> = new Map([
  ...stems(PLAIN_VERBS).map((word): [string, Verb] => [word, { action: word, wanted: true }]),
  ...verbs("have", true, "use add keep include enable allow permit want need prefer install restore"),
  ...verbs("have", true, "create write make put set build implement retain preserve activate serve"),
  ...verbs("store", true, "store save persist"),
  ...verbs("show", true, "show display reveal"),
  ...verbs("show", false, "hide conceal"),
  ...verbs("run", true, "run execute"),
  ...verbs("run", false, "skip"),
  ...verbs("have", false, "remove delete drop exclude omit disable forbid disallow ban block uninstall"),
  ...verbs("have", false, "avoid ditch strip deactivate prohibit discard scrap"),
  ...verbs("edit", true, "edit touch modify change alter update rewrite"),
  ...verbs("name", true, "name call"),
]);

/** Each line lists rivals for one slot; "/" joins the names of one choice. */
const FAMILIES = `tabs spaces
npm pnpm yarn bun
pip poetry uv
jest vitest mocha
pytest unittest
playwright cypress selenium
eslint biome
webpack vite rollup esbuild
react vue svelte angular
express fastify koa hono
django flask fastapi
axios fetch
prisma drizzle typeorm sequelize
tailwind bootstrap sass/scss
redux zustand mobx
postgres/postgresql mysql sqlite mongodb/mongo redis dynamodb memcached
python go/golang rust java typescript/ts javascript/js ruby kotlin php bash
json yaml/yml toml xml csv
rest graphql grpc
aws gcp azure vercel netlify heroku cloudflare
esm commonjs/cjs
mit apache gpl
camelcase snake_case kebab-case pascalcase
english french german spanish vietnamese
red green blue yellow black white
sync/synchronous/synchronously async/asynchronous/asynchronously
public private
short/shorter/brief/concise/terse long/longer/verbose/detailed
single double
required/mandatory optional
ascending descending
light dark
left right
top bottom
strict loose/lenient
mutable immutable
uppercase lowercase
absolute relative
horizontal vertical
small/smaller large/larger/big/bigger`;

export interface Choice {
  slot: string;
  value: string;
}

export const CHOICES: ReadonlyMap<string, Choice> = new Map(
  FAMILIES.split("\n").flatMap((slot) =>
    slot.split(" ").flatMap((names) => {
      const choice = { slot, value: stems(names)[0] ?? names };
      return stems(names).map((word): [string, Choice] => [word, choice]);
    }),
  ),
);

export const SCOPE_WORDS: ReadonlySet<string> = new Set(
  "in for on to from at with inside within under when into during before after".split(" "),
);

export const FILLER: ReadonlySet<string> = new Set(
  stems(`a an the any all every each some our my your its it them this that these those of as be is are please instead
now again anymore ever always just here everywhere anywhere back too also well rather then up use using thanks new`),
);
