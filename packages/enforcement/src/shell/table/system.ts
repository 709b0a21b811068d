import {
  always,
  byFlag,
  bySubcommand,
  DESTROYS,
  type Entry,
  options,
  query,
  READS,
  type Rule,
  UNKNOWN,
  WRITES,
  writes,
} from "../rule.js";

const date: Rule = (args) => {
  const { operands, has } = options(args, "-d --date -r -f -v -I");
  return has("-s --set*") || (!has("-j") && operands.some((word) => /^\d/.test(word))) ? WRITES : READS;
};

export const SYSTEM: Entry[] = [
  {
    names:
      "ps pgrep pstree pidof top free uptime uname arch nproc id whoami who w groups printenv locale lsof lscpu lsblk getconf getent cal tty tput sw_vers lsb_release vmstat dpkg-query apt-cache",
    rule: always(READS),
    reads: ["ps aux"],
  },
  { names: "date", rule: date, reads: ["date +%s", "date -Iseconds"], writes: ["date -s now"] },
  {
    names: "hostname",
    rule: (args) => (options(args).operands.length > 0 ? WRITES : READS),
    reads: ["hostname -f"],
    writes: ["hostname a"],
  },
  {
    names: "man",
    rule: byFlag({ "-P -H -C --pager --html": UNKNOWN }, READS),
    reads: ["man ls"],
    unknown: ["man -P x ls"],
  },
  { names: "kill pkill killall reboot shutdown", rule: always(writes("stops processes")), writes: ["kill 123"] },
  { names: "mkfs wipefs", rule: always(DESTROYS), writes: ["mkfs a.img"] },
  { names: "crontab", rule: byFlag({ "-l": READS }, WRITES), reads: ["crontab -l"], writes: ["crontab -r"] },
  {
    names: "systemctl",
    rule: bySubcommand(
      { "_ status show cat is-active is-enabled list-units list-timers list-unit-files is-failed": READS },
      "",
      WRITES,
    ),
    reads: ["systemctl status a"],
    writes: ["systemctl stop a"],
  },
  {
    names: "apt apt-get brew dnf yum apk gem",
    rule: query(
      /^(-v|--prefix( \w+)?)$/,
      bySubcommand({ "list show info search outdated policy env deps leaves": READS }, "", WRITES),
    ),
    reads: ["brew list"],
    writes: ["apt install a"],
  },
];
