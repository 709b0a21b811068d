import { excerpt, IdumbError, isJsonObject } from "@idumb/core";
import { Fields } from "./fields.js";
import type { StyleLibrary } from "./library.js";
import type { Style } from "./style.js";

const EXPECTED = "output-style must be a style's name, or a map of format, sections, tone and length.";

/** Resolves an agent's `output-style` value. Throws a usage error when it is unknown or unusable. */
export function agentStyle(declared: unknown, library: StyleLibrary): Style {
  if (typeof declared === "string" && declared.trim()) return library.find(declared) ?? unknown(declared, library);
  if (!isJsonObject(declared)) refuse(EXPECTED);
  const fields = new Fields(declared, (problem) => refuse(`In output-style, ${problem}`));
  const format = fields.text("format");
  const shape = fields.shape();
  if (!format && Object.keys(shape).length === 0) refuse(EXPECTED);
  const base = format ? library.find(format) : undefined;
  return {
    description: "",
    body: "",
    keepCodingInstructions: true,
    compatibility: [],
    sections: [],
    ...base,
    ...shape,
    name: format ?? "agent",
    source: "agent",
    mode: "agent",
  };
}

function unknown(name: string, library: StyleLibrary): never {
  const names = library.list().map((style) => style.name);
  refuse(`output-style names "${excerpt(name, 80)}", which is not a style. The styles are: ${names.join(", ")}.`);
}

function refuse(message: string): never {
  throw new IdumbError("usage", message);
}
