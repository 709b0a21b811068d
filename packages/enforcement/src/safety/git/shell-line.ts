import { singleQuoted } from "../../shell/text.js";

/** Shell code with arguments after it, as git joins them for an alias or for `submodule foreach`. */
export const shellLine = (code: string, args: readonly string[]): string => [code, ...args.map(singleQuoted)].join(" ");
