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
    rule: query(/^(-(o|4|6|s|c|j|br|brief) )*(a|addr|address|r|route|link|neigh)( (show|list|get)\b.*)?$/),
    reads: ["ip addr", "ip -br addr show a"],
    unknown: ["ip link set a up", "ip -b addr"],
  },
  { names: "route", rule: query(/^(-n|(-n )?get \S+)?$/), reads: ["route -n get a"], unknown: ["route -n flush"] },
  { names: "iw", rule: query(/^(list|dev( \w+ (info|link))?)$/), reads: ["iw dev"], unknown: ["iw dev a del"] },
  {
    names: "scutil dscacheutil",
    rule: query(/^(--(dns|proxy|nwi|get \w+)|-q \w+( -a \w+ \S+)?)$/),
    reads: ["scutil --dns", "dscacheutil -q host -a name a"],
    unknown: ["scutil --set HostName a", "dscacheutil -flushcache"],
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
