import { LRUCache } from "lru-cache";
import picomatch from "picomatch";
import { runGit } from "../git.js";

const FOLDERS =
  "test tests __tests__ spec specs e2e fixtures __fixtures__ __mocks__ testdata doc docs example examples";
const FILES =
  "*.test.* *.spec.* *_test.* *_spec.* test_* *Test.* *Tests.* *.md *.mdx *.rst *.adoc README* *.example* *.sample* *.template* .env.test";

const TESTS_AND_DOCS = [
  ...FOLDERS.split(" ").map((folder) => `**/${folder}/**`),
  ...FILES.split(" ").map((file) => `**/${file}`),
];

/** Takes a path from the project's root. */
export const isTestOrDoc: (path: string) => boolean = picomatch(TESTS_AND_DOCS, { dot: true });

const MAX_SAMPLES = 500;

/** Tells which texts the committed tests and docs already have. git is asked once about each. */
export class Placeholders {
  private readonly answers = new LRUCache<string, boolean>({ max: 5000, ttl: 10 * 60_000 });

  constructor(private readonly root: string) {}

  /** If git cannot tell in time, or there is no commit, none is a placeholder. */
  async among(samples: readonly string[]): Promise<Set<string>> {
    const unknown = [...new Set(samples)].filter((sample) => !this.answers.has(sample)).slice(0, MAX_SAMPLES);

    if (unknown.length > 0) {
      // The samples go by standard input, since other users can see a process's arguments.
      const args = ["grep", "-IFoh", "--no-color", "--no-line-number", "--no-column", "-f", "-", "HEAD", "--"];
      const places = TESTS_AND_DOCS.map((glob) => `:(glob)${glob}`);
      const options = { cwd: this.root, input: `${unknown.join("\n")}\n`, timeoutMs: 3000 };

      const { stdout } = await runGit([...args, ...places], options);
      for (const sample of unknown) this.answers.set(sample, stdout.includes(sample));
    }

    return new Set(samples.filter((sample) => this.answers.get(sample)));
  }
}
