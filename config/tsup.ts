import type { Options } from "tsup";

/** A library package: one ES module, with its dependencies left outside. `tsc` adds the types. */
export const library: Options = {
  entry: ["src/index.ts"],
  format: "esm",
  target: "node20",
  clean: true,
  removeNodeProtocol: false,
  loader: { ".md": "text" },
};
