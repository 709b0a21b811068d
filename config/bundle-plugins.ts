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
 * Moves a module into `<name>.cjs` beside the bundle, to be read when one of `names` is first used. The host parses the
 * bundle at every start, so what is large and not needed for a first answer should not be in it.
 * The module gets its own copy of all that it imports. A `default` export must be a function, and the only name.
 */
export function onFirstUse(name: string, names: readonly string[], specifier: string = name): Plugin {
  const namespace = `${name}-on-first-use`;
  const file = `./${name}.cjs`;
  // CommonJS, whose exports can be getters.
  const exported =
    names[0] === "default"
      ? "(...args) => load().default(...args)"
      : `{ ${names.map((one) => `get ${one}() { return load().${one}; }`).join(", ")} }`;
  const standIn = `let loaded; const load = () => (loaded ??= require("${file}")); module.exports = ${exported};`;
  let resolveDir = "";
  return {
    name: namespace,
    setup(build) {
      build.onResolve({ filter: new RegExp(`^${specifier.replaceAll(".", "\\.")}$`) }, (request) => {
        resolveDir = request.resolveDir;
        return { path: name, namespace };
      });
      build.onResolve({ filter: /./, namespace }, () => ({ path: file, external: true }));
      build.onLoad({ filter: /./, namespace }, () => ({ contents: standIn }));
      build.onEnd(async ({ outputFiles, metafile }) => {
        const { outdir, target, minifyWhitespace, minifySyntax } = build.initialOptions;
        const library = await build.esbuild.build({
          stdin: { contents: `export { ${names.join(", ")} } from "${specifier}";`, resolveDir },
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
