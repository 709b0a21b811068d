import { posix } from "node:path";
import { options } from "../../../shell/rule.js";
import type { Program, Programs } from "../scene.js";

const tee: Program = ({ args, at, input }, scene) => {
  const { operands, has } = options(args);

  for (const word of operands) {
    if (has("-a --append*")) scene.writesToDevice(word, at);
    else scene.overwrite(word, at, input === "" ? "discards" : "replaces");
  }
  return { output: input };
};

const dd: Program = ({ args, at }, scene) => {
  const valueFor = (key: string): string | undefined =>
    args.findLast((arg) => arg.startsWith(`${key}=`))?.slice(key.length + 1);

  // Bash expands the tilde of any word that looks like an assignment.
  const target = valueFor("of")?.replace(/^~(?=\/)/, () => scene.setting.place.home);
  if (target === undefined) return undefined;

  const appends = valueFor("oflag")?.includes("append") && valueFor("conv")?.includes("notrunc");
  const wipes = /^\/dev\/(null|zero|u?random)$/.test(valueFor("if") ?? "");

  if (appends) scene.writesToDevice(target, at);
  else scene.overwrite(target, at, wipes ? "discards" : "replaces");
  return {};
};

/** Writes the files that `flags` name. `valued` lists its other flags that take a value. */
const outputFlag =
  (flags: string, valued = ""): Program =>
  ({ args, at }, scene) => {
    for (const word of options(args, `${flags} ${valued}`).values(flags)) {
      if (word !== "-") scene.overwrite(word, at);
    }
    return undefined;
  };

const CURL_VALUED = "-X -H -d -F -T -u -A -e -b -c -m -w -x -K -D --header --data --request --output-dir";

const curl: Program = ({ args, at }, scene) => {
  const { operands, has, values } = options(args, `-o --output ${CURL_VALUED}`);
  if (has("--no-clobber")) return undefined;

  const urls = has("-O --remote-name --remote-name-all") ? operands.filter((word) => word.includes("/")) : [];
  const names = [...values("-o --output"), ...urls.map((url) => posix.basename(url.replace(/[?#].*/s, "")))];
  const [folder] = values("--output-dir");

  for (const name of names) if (name !== "-") scene.overwrite(folder ? `${folder}/${name}` : name, at);
  return undefined;
};

const uniq: Program = ({ args, at }, scene) => {
  const [, target] = options(args, "-f -s -w").operands;
  if (target !== undefined) scene.overwrite(target, at);
  return undefined;
};

/** An edit in place is ordinary, but for a script that deletes every line. */
const sed: Program = ({ args, at }, scene) => {
  const { operands, has, values } = options(args, "-e --expression");
  const [script = "", ...files] = [...values("-e --expression"), ...operands.filter(Boolean)];

  if (has("-i --in-place*") && /^(1,\$ ?|\/(\^|\.\*)\/)?d$/.test(script)) {
    for (const word of files) scene.overwrite(word, at, "discards");
  }
  return undefined;
};

export const WRITERS: Programs = {
  "tee sponge": tee,
  "shuf base64 iconv pandoc": outputFlag("-o --output", "-f -t"),
  sort: outputFlag("-o --output", "-k -t"),
  wget: outputFlag("-O --output-document", "-o -P -U -e"),
  openssl: outputFlag("-out -keyout"),
  curl,
  dd,
  sed,
  uniq,
};
