import {
  always,
  byFlag,
  type Entry,
  options,
  outputs,
  query,
  READS,
  type Rule,
  UNKNOWN,
  WRITES,
  writes,
} from "../rule.js";
import { hasMarks } from "../text.js";

const CURL_FILES =
  "-o --output -D --dump-header -c --cookie-jar --trace --trace-ascii --stderr --etag-save --libcurl --hsts --alt-svc";

const curl: Rule = (args) => {
  const { has, values } = options(
    args,
    `${CURL_FILES} -X --request -H --header -d -F -T -u -A -e -b -m -w --write-out -x -K`,
  );
  const files = outputs(values(CURL_FILES));
  const sends =
    has("-F -T -Q --form --form-string --upload-file --json --quote") ||
    (has("-d --data --data-raw --data-binary --data-ascii --data-urlencode") && !has("-G --get"));
  if (sends || values("-X --request").some((method) => !/^(GET|HEAD|OPTIONS)$/i.test(method))) {
    return writes("sends a request that may change a server", { paths: files.paths ?? [], isHidden: true });
  }
  if (has("-O --remote-name --remote-name-all --output-dir")) return writes("saves a download");

  const mayDoMore = has("-K --config") || values("-w --write-out").some((text) => text.includes("%output"));
  if (!mayDoMore) return files;

  return files === READS ? UNKNOWN : { ...files, isHidden: true };
};

const wget: Rule = (args) => {
  const files = "-O --output-document -o --output-file -a --append-output --save-cookies";
  const { has, values } = options(args, files);
  return has("--post-data --post-file --method -e") || !has("-O --output-document --spider")
    ? WRITES
    : outputs(values(files));
};

const SSH_SETTING =
  /^(ConnectTimeout|BatchMode|StrictHostKeyChecking|IdentitiesOnly|LogLevel|ServerAlive\w+|PasswordAuthentication)=|^UserKnownHostsFile=\/dev\/null$/i;

/** Its other options open tunnels, write logs or run commands on this machine. */
const ssh: Rule = (args) => {
  const { operands, values } = options(args, "-i -p -l -o", true);
  const given = args.slice(0, args.length - operands.length);
  const hasPlainOptions =
    given.every((arg) => !arg.startsWith("-") || /^-[46nqtTv]*([iplo].*)?$/.test(arg)) &&
    values("-o").every((setting) => SSH_SETTING.test(setting));

  // It joins the words after the host, and hands them to a shell.
  const code = operands.slice(1).join(" ");
  return hasPlainOptions && /^\s*[^-\s]/.test(code) && !hasMarks(code) ? { ...UNKNOWN, remote: { code } } : UNKNOWN;
};

export const NETWORK: Entry[] = [
  {
    names: "curl",
    rule: curl,
    reads: ["curl -fsSL example.com", "curl -o /dev/null example.com"],
    writes: ["curl -so a example.com", "curl -XPOST example.com", "curl -d a example.com"],
  },
  { names: "wget", rule: wget, reads: ["wget -qO- example.com"], writes: ["wget example.com"] },
  { names: "ping dig nslookup host whois traceroute netstat", rule: always(READS), reads: ["dig example.com"] },
  { names: "ss", rule: byFlag({ "-K --kill -D --diag": WRITES }, READS), reads: ["ss -ltnp"], writes: ["ss -K"] },
  {
    names: "ssh",
    rule: ssh,
    reads: ["ssh -i a -o BatchMode=yes b 'cd c && ls'", "ssh a uname -a"],
    unknown: [
      "ssh a",
      "ssh a 'ls > b'",
      "ssh a echo '>' b",
      "ssh a make",
      "ssh -o ProxyCommand=a b ls",
      "ssh -E a b ls",
      "ssh a -E b ls",
      'ssh a "ls $b"',
      "ssh a sh < b",
    ],
  },
  {
    names: "nc",
    rule: query(/^(-w ?\d+ )?-(v?z|zv)( -v| -w ?\d+| \w[\w.:-]*)+$/),
    reads: ["nc -zv a 80"],
    unknown: ["nc a 80", "nc -z -o a b 80"],
  },
];
