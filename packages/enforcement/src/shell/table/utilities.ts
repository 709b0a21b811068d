import { byFlag, type Entry, options, outputFlag, outputs, query, READS, UNKNOWN, WRITES } from "../rule.js";
import { checkForm } from "./inspectors.js";

export const UTILITIES: Entry[] = [
  {
    names: "hg svn jj",
    rule: query(/^(status|st|diff|log|blame|info|show|cat)( (?!--(config|tool|diff-cmd)|-o|--output)\S+)*$/),
    reads: ["hg status"],
    unknown: ["hg cat -o a b"],
  },
  {
    names: "java php",
    rule: query(
      /^(-v|-version|-m|-l [^-](?!.* -).*)$/,
      checkForm(/^artisan (test|route:list|migrate:status|about)( |$)/),
    ),
    reads: ["java -version", "php -l './a b.php'"],
    unknown: ["php a.php", "php -l a -r b"],
  },
  { names: "jar", rule: query(/^(-?tv?f|--list) /, WRITES), reads: ["jar tf a.jar"], writes: ["jar xf a.jar"] },
  { names: "dpkg", rule: query(/^-[lLsS]( |$)/, WRITES), reads: ["dpkg -l"], writes: ["dpkg -i a"] },
  {
    names: "ip",
    rule: query(/^(a|addr|r|route|link)( show\b.*)?$/),
    reads: ["ip addr"],
    unknown: ["ip link set a up"],
  },
  {
    names: "sysctl",
    rule: query(/^(-[an]+|(-n )?\w[\w.]*)$/, WRITES),
    reads: ["sysctl -n hw.ncpu"],
    writes: ["sysctl a=1"],
  },
  {
    names: "journalctl",
    rule: byFlag(
      {
        "--vacuum-time* --vacuum-size* --vacuum-files* --rotate* --flush* --sync* --setup-keys* --update-catalog* --relinquish-var* --cursor-file":
          WRITES,
      },
      READS,
    ),
    reads: ["journalctl -u a"],
    writes: ["journalctl --rotate"],
  },
  {
    names: "cloc scc pipdeptree sdiff",
    rule: query(/^(?!(.* )?-(?!-(exclude-(dir|ext|lang)|include-(ext|lang)|by-file|vcs=git|json|quiet)(=| |$)))/),
    reads: ["cloc src"],
    unknown: ["scc -o a"],
  },
  {
    names: "ast-grep sg",
    rule: byFlag({ "-U --update-all -i --interactive": WRITES }, query(/^(-p|--pattern|run|scan)\b/), "-p -r -l"),
    reads: ["ast-grep -p a"],
    writes: ["ast-grep -p a -r b -U"],
  },
  {
    names: "xmllint",
    rule: byFlag({ "--shell -shell -output": UNKNOWN }, outputFlag("-o --output")),
    reads: ["xmllint --format a"],
    writes: ["xmllint --output a b"],
  },
  { names: "pdftotext", rule: query(/\.pdf -$/i, WRITES), reads: ["pdftotext a.pdf -"], writes: ["pdftotext a.pdf"] },
  {
    names: "sd",
    rule: (args) => outputs(options(args, "-f -n").operands.slice(2)),
    reads: ["sd a b"],
    writes: ["sd a b c"],
  },
];
