import type { Options } from "tsup";

type Plugin = NonNullable<Options["esbuildPlugins"]>[number];

export const zodInEnglishOnly: Plugin = {
  name: "zod-in-english-only",
  setup(build) {
    build.onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({
      contents: 'export { default as en } from "./en.js";',
    }));
  },
};

/**
 * Moves a library into `<name>.cjs` beside the bundle, to be read when one of `names` is first used.
 * The host parses the bundle at every start, so a large library that many sessions do without should not be in it.
 */
export function onFirstUse(name: string, names: readonly string[]): Plugin {
  const namespace = `${name}-on-first-use`;
  const file = `./${name}.cjs`;
  let resolveDir = "";
  return {
    name: namespace,
    setup(build) {
      build.onResolve({ filter: new RegExp(`^${name}$`) }, (request) => {
        resolveDir = request.resolveDir;
        return { path: name, namespace };
      });
      build.onResolve({ filter: /./, namespace }, () => ({ path: file, external: true }));
      build.onLoad({ filter: /./, namespace }, () => ({
        // CommonJS, whose exports can be getters.
        contents: `module.exports = { ${names.map((one) => `get ${one}() { return require("${file}").${one}; }`).join(", ")} };`,
      }));
      build.onEnd(async ({ outputFiles, metafile }) => {
        const { outdir, target, minifyWhitespace, minifySyntax } = build.initialOptions;
        const library = await build.esbuild.build({
          stdin: { contents: `export { ${names.join(", ")} } from "${name}";`, resolveDir },
          outfile: `${outdir}/${file}`,
          target,
          minifyWhitespace,
          minifySyntax,
          mainFields: ["module", "main"],
          bundle: true,
          platform: "node",
          format: "cjs",
          write: false,
          metafile: true,
        });
        outputFiles?.push(...(library.outputFiles ?? []));
        // The licence notices are made from these.
        Object.assign(metafile?.inputs ?? {}, library.metafile?.inputs);
      });
    },
  };
}
