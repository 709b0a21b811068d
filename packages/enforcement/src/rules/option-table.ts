import { list } from "../shell/text.js";

/**
 * The options that have several spellings or take a value, by program and by subcommand. `f|force` is a switch,
 * `m|message=` takes a value, and `S|gpg-sign?` takes one only when it is attached. An option that is not listed is
 * still matched, by its one spelling.
 */
const DECLARATIONS: Record<string, string> = {
  git: "C= c= git-dir= work-tree= namespace= config-env= attr-source= P|no-pager",
  "git add": "A|all f|force u|update p|patch i|interactive n|dry-run N|intent-to-add",
  "git am": "n|no-verify s|signoff 3|3way",
  "git branch": "d|delete f|force m|move c|copy a|all r|remotes l|list u|set-upstream-to= contains= merged=",
  "git checkout": "f|force b= B= orphan= p|patch t|track? d|detach m|merge",
  "git cherry-pick,git revert": "n|no-commit e|edit m|mainline= s|signoff X|strategy-option=",
  "git clean": "f|force n|dry-run i|interactive e|exclude=",
  "git clone": "b|branch= depth= o|origin= c|config=",
  "git commit": `n|no-verify a|all m|message= F|file= C|reuse-message= c|reedit-message= t|template= s|signoff e|edit
    S|gpg-sign? u|untracked-files? p|patch o|only i|include amend no-edit no-gpg-sign allow-empty allow-empty-message
    author= date= fixup= squash= trailer= cleanup=`,
  "git config": "f|file= l|list e|edit global system local",
  "git fetch": "f|force p|prune t|tags depth=",
  "git grep": "e= f= A= B= C=",
  "git log,git show,git diff": "S= G= n|max-count= p|patch author= since= until=",
  "git merge": "m|message= F|file= s|strategy= X|strategy-option= no-verify no-ff ff-only squash",
  "git pull": "r|rebase? f|force s|strategy= X|strategy-option= no-verify",
  "git push": `f|force d|delete n|dry-run u|set-upstream o|push-option= force-with-lease? force-if-includes no-verify
    mirror tags all repo=`,
  "git rebase": "i|interactive x|exec= onto= s|strategy= X|strategy-option= f|force-rebase no-verify",
  "git reset": "hard soft mixed merge keep p|patch",
  "git restore": "s|source= S|staged W|worktree p|patch",
  "git rm,git mv": "f|force n|dry-run cached",
  "git stash": "m|message= u|include-untracked a|all k|keep-index p|patch",
  "git switch": "c|create= C|force-create= orphan= f|force|discard-changes d|detach t|track?",
  "git tag": "d|delete f|force a|annotate s|sign l|list m|message= F|file= u|local-user=",
  "git worktree": "f|force b= B= d|detach reason=",
  gh: "R|repo=",
  "gh pr,gh issue,gh release": "t|title= b|body= F|body-file= B|base= H|head= l|label=",
  "gh api": "X|method= f|raw-field= F|field= H|header= q|jq=",

  npm: "g|global f|force D|save-dev E|save-exact y|yes w|workspace= C|prefix= registry= tag= loglevel=",
  pnpm: "g|global D|save-dev E|save-exact r|recursive w|workspace-root F|filter= C|dir= registry= tag=",
  "yarn,bun": "g|global D|dev E|exact cwd=",
  "pip,pip3": "U|upgrade e|editable= r|requirement= c|constraint= i|index-url= t|target=",
  uv: "U|upgrade p|python= directory= project= with= group= extra=",
  cargo: "p|package= r|release F|features= j|jobs= manifest-path= target= bin= Z=",
  pytest: "k= m= p= r= c= o= W= n|numprocesses= x|exitfirst v|verbose q|quiet deselect=",
  jest: "u|updateSnapshot t|testNamePattern= c|config= i|runInBand",
  vitest: "u|update t|testNamePattern= c|config= w|watch",
  make: "C|directory= f|file= j|jobs? B|always-make n|dry-run k|keep-going",

  "docker,podman": "H|host= context=",
  "docker compose,docker-compose": "f|file= p|project-name= v|volumes d|detach profile= env-file=",
  "docker run,docker exec": "v|volume= e|env= p|publish= w= u|user= d|detach i|interactive t|tty network=",
  "docker system,docker image,docker volume,docker container,docker rm,docker rmi": "a|all f|force",
  "kubectl,oc": "n|namespace= f|filename= l|selector= o|output= c|container= A|all-namespaces kubeconfig=",
  helm: "n|namespace= f|values= kube-context= set=",

  rm: "r|R|recursive f|force d|dir v|verbose",
  cp: "r|R|recursive f|force a|archive t|target-directory=",
  "mv,ln": "f|force s|symbolic t|target-directory=",
  "chmod,chown,chgrp": "R|recursive",
  sed: "i|in-place? e|expression= f|file= n|quiet E|r|regexp-extended",
  grep: "r|R|recursive e|regexp= f|file= i|ignore-case P|perl-regexp A= B= C= m=",
  rg: "e|regexp= f|file= g|glob= t|type= r|replace= A= B= C= m=",
  curl: "X|request= k|insecure d|data= H|header= o|output= u|user= L|location s|silent F|form=",
  node: "e|eval= p|print= r|require= import=",
  "python,python3": "c= W= X=",
};

/** In most programs these take a value, so the word after one is not taken for a subcommand or an option. */
const COMMONLY_VALUED = `message= title= body= description= name= grep= filter= exclude= ignore= skip= config= context=
  profile= region= project= namespace= format= output=`;

/** Their long options start with one dash, so `-race` is not four options. */
const SINGLE_DASH = new Set(
  list("go gofmt find terraform tofu packer java javac mvn gcc g++ clang ffmpeg openssl xcodebuild swift pwsh dotnet"),
);

/** The options after their first operand belong to what they start. */
const STARTERS = new Set(list("node deno python python3 ruby perl php sh bash zsh ssh npx"));

/** They hand what follows `--` to a script, for which it is options again. */
const FORWARDERS = new Set(list("npm pnpm yarn bun cargo"));

export interface Option {
  /** With their dashes. */
  spellings: string[];
  value: "none" | "required" | "attached";
}

/** How one program, or one of its subcommands, reads its arguments. */
export interface Syntax {
  program: string;
  subcommand: string | undefined;
  /** By each spelling. */
  options: ReadonlyMap<string, Option>;
  /** The options that come before the subcommand. */
  globalOptions: ReadonlyMap<string, Option>;
  isListed: boolean;
  hasSingleDashNames: boolean;
  startsOperand: boolean;
  forwardsOptions: boolean;
}

const BY_COMMAND = new Map(
  Object.entries(DECLARATIONS).flatMap(([names, text]) => names.split(",").map((name) => [name, text] as const)),
);

function declare(declaration: string): Map<string, Option> {
  const options = list(`${COMMONLY_VALUED} ${declaration}`).map((text): Option => {
    const names = text.replace(/[=?]$/, "").split("|");
    const spellings = names.map((name) => (name.length === 1 ? `-${name}` : `--${name}`));

    if (text.endsWith("=")) return { spellings, value: "required" };
    return { spellings, value: text.endsWith("?") ? "attached" : "none" };
  });

  return new Map(options.flatMap((option) => option.spellings.map((spelling) => [spelling, option] as const)));
}

const syntaxes = new Map<string, Syntax>();

/** Programs that are read alike share one object, so what is compiled for it can be kept. */
export function syntaxOf(name: string, given?: string): Syntax {
  const isKnown = BY_COMMAND.has(name) || SINGLE_DASH.has(name) || STARTERS.has(name) || name.startsWith("docker-");
  const program = isKnown ? name : "";
  const subcommand = BY_COMMAND.has(`${program} ${given}`) ? given : undefined;

  const key = `${program} ${subcommand}`;
  const known = syntaxes.get(key);
  if (known) return known;

  const global = BY_COMMAND.get(program) ?? "";
  const own = BY_COMMAND.get(key) ?? "";
  const syntax: Syntax = {
    program,
    subcommand,
    // After git's subcommand, `-c` and `-C` mean something else.
    options: declare(program === "git" ? own : `${global} ${own}`),
    globalOptions: declare(global),
    isListed: BY_COMMAND.has(program),
    hasSingleDashNames: SINGLE_DASH.has(program),
    startsOperand: STARTERS.has(program),
    forwardsOptions: FORWARDERS.has(program),
  };
  syntaxes.set(key, syntax);
  return syntax;
}
