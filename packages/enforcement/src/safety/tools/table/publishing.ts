import { isLoopback } from "../disposable.js";
import type { Invocation } from "../invocation.js";
import type { Danger, Tool } from "../tool.js";

const PUBLISHES = {
  what: "publishes a package, and a published version cannot be taken back",
  instead: "Build or pack it, or use a dry run, and leave the release to the user.",
};

const publishes = (...commands: string[]): Danger => ({ commands, ...PUBLISHES });

const withdraws = (...commands: string[]): Danger => ({
  commands,
  what: "withdraws a published version that others may depend on",
  instead: "Publish a fixed version.",
});

function usesTrialRegistry({ values, environment }: Invocation): boolean {
  const named = values("--registry --repository -r --repository-url --publish-url --index --source");
  const registries = [...named, environment.npm_config_registry ?? environment.NPM_CONFIG_REGISTRY ?? []].flat();

  return registries.some((registry) => /test\.?pypi/.test(registry) || isLoopback(registry));
}

const TOOLS: Tool[] = [
  {
    names: "npm pnpm yarn bun deno jsr lerna changeset changesets vsce ovsx",
    valued: "-C --dir --prefix --cwd -F --filter --workspace",
    isDisposable: ({ environment }) => (environment.npm_config_dry_run ?? environment.NPM_CONFIG_DRY_RUN) === "true",
    harmless: ["run|run-script|test|exec|install|add"],
    dangers: [publishes("publish", "npm publish", "workspaces foreach ... publish"), withdraws("unpublish")],
    stops: [
      "npm publish --access public",
      "pnpm -r publish",
      "yarn npm publish",
      "pnpm changeset publish",
      "npx @changesets/cli publish",
      "npm unpublish a@1.0.0",
      "npm publish --dry-run=false",
    ],
    passes: [
      "npm_config_dry_run=true npm publish",
      "npm publish --dry-run",
      "npm publish --registry http://localhost:4873",
      "npm i publish",
      "npm uninstall a",
    ],
  },
  {
    names: "semantic-release release-it np",
    rehearsals: "-d --preview --no-publish --version --release-version --changelog",
    dangers: [{ ...PUBLISHES, when: ({ operands }) => !/^(version|changelog)$/.test(operands[0]?.text ?? "") }],
    stops: ["npx semantic-release", "npx release-it --ci"],
    passes: ["npx release-it --changelog", "npx semantic-release --dry-run"],
  },
  {
    names: "cargo",
    rehearsals: "-n --undo",
    dangers: [
      publishes("publish", "+* publish"),
      withdraws("yank"),
      { ...publishes("release"), flags: "-x --execute", unless: "--no-publish" },
    ],
    stops: ["cargo release patch -x", "cargo publish -p a", "cargo +stable publish", "cargo yank --version 1.0.0"],
    passes: ["cargo release patch", "cargo publish -n", "cargo clean", "cargo remove a"],
  },
  {
    names: "twine uv poetry pdm hatch flit maturin rye",
    harmless: ["run"],
    dangers: [publishes("publish|upload")],
    stops: ["python -m twine upload dist/*", "uv publish", "poetry publish --build"],
    passes: ["twine check dist/*", "twine upload -r testpypi dist/*", "poetry remove a"],
  },
  {
    names: "goreleaser",
    rehearsals: "--snapshot --prepare --skip-publish",
    dangers: [{ ...publishes("release|publish"), when: ({ values }) => !values("--skip").join().includes("publish") }],
    stops: ["goreleaser release --clean"],
    passes: ["goreleaser release --snapshot", "goreleaser release --skip=sign,publish"],
  },
  {
    names: "nx",
    rehearsals: "-d",
    dangers: [publishes("release publish"), { ...publishes("release"), flags: "-y --yes" }],
    stops: ["npx nx release publish"],
    passes: ["nx release version", "nx reset"],
  },
  {
    names: "setup.py",
    dangers: [publishes("... upload")],
    stops: ["python setup.py sdist upload"],
    passes: ["python setup.py sdist"],
  },
  {
    names: "gem nuget pod",
    dangers: [publishes("push", "trunk push"), withdraws("yank|delete", "trunk delete")],
    stops: ["gem push a.gem", "gem yank a -v 1", "pod trunk push"],
    passes: ["gem build a.gemspec", "gem cleanup"],
  },
  {
    names: "dotnet dart flutter mix",
    dangers: [publishes("nuget push", "pub publish", "hex.publish"), withdraws("nuget delete")],
    stops: ["dotnet nuget push a.nupkg", "dart pub publish", "mix hex.publish"],
    passes: ["dotnet publish -c Release", "dart pub publish --dry-run"],
  },
  {
    names: "mvn mvnw gradle gradlew sbt",
    valued: "-pl -P -x",
    rehearsals: "-m",
    dangers: [publishes("... deploy|release:perform|publish|*:publish|publishSigned|publishToSonatype|publishPlugins")],
    stops: ["mvn clean deploy", "./gradlew :a:publish"],
    passes: ["mvn clean install", "./gradlew publishToMavenLocal"],
  },
];

export const PUBLISHING: Tool[] = TOOLS.map((tool) => ({
  ...tool,
  isDisposable: (invocation) => usesTrialRegistry(invocation) || tool.isDisposable?.(invocation) === true,
}));
