import {
  always,
  byFlag,
  type Entry,
  options,
  outputFlag,
  outputs,
  READS,
  type Rule,
  UNKNOWN,
  WRITES,
  writes,
} from "../rule.js";

const secondOperand =
  (valued: string): Rule =>
  (args) =>
    outputs(options(args, valued).operands.slice(1, 2));

export const TEXT: Entry[] = [
  {
    names: "cut tr nl paste join comm column fold fmt rev expand unexpand pr numfmt tsort jq bc envsubst look",
    rule: always(READS),
    reads: ["jq '.a > 1' b"],
    writes: ["jq . a > b"],
  },
  {
    names: "sort",
    rule: byFlag({ "--compress-program*": UNKNOWN }, outputFlag("-o --output*", "-k -t")),
    reads: ["sort -to -k2 a"],
    writes: ["sort -uo a b"],
  },
  { names: "shuf base64 iconv", rule: outputFlag("-o --output*"), reads: ["base64 -d a"], writes: ["base64 -o a"] },
  { names: "uniq", rule: secondOperand("-f -s -w"), reads: ["uniq -f 1 a"], writes: ["uniq a b"] },
  { names: "xxd", rule: secondOperand("-l -s -c -g -o"), reads: ["xxd -l 16 a"], writes: ["xxd -r a b"] },
  {
    names: "yq",
    rule: byFlag(
      {
        "-i --inplace --in-place": (args) =>
          writes("-i edits files in place", {
            paths: options(args, "-o -p -I")
              .operands.filter((word) => !/^(e|eval)$/.test(word))
              .slice(1),
          }),
        "-s --split-exp": WRITES,
      },
      READS,
      "-o -p",
    ),
    reads: ["yq .a b"],
    writes: ["yq -i .a=1 b"],
  },
];
