import { byFlag, bySubcommand, CHECK, type Entry, INLINE, READS, WRITES, wrapper } from "../rule.js";

export const LEAN: Entry[] = [
  {
    names: "lake",
    rule: bySubcommand({ "build test lint lean": CHECK, env: wrapper(), "update clean new init": WRITES }),
    checks: ["lake build", "lake env lean A.lean"],
    writes: ["lake update", "lake env rm a"],
  },
  {
    names: "lean",
    rule: byFlag({ "--run --stdin": INLINE, "-o -i -c": WRITES }, CHECK, "-D"),
    checks: ["lean A.lean"],
    unknown: ["lean --run A.lean"],
  },
  {
    names: "elan",
    rule: bySubcommand({ "show which": READS, "install update default": WRITES }),
    reads: ["elan show"],
    writes: ["elan update"],
  },
];
