import { always, byFlag, type Entry, options, outputs, READS, type Rule, UNKNOWN, WRITES, writes } from "../rule.js";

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
];
