// Programs of which only the forms that show or check something are known.

import { always, byFlag, bySubcommand, CHECK, type Entry, options, query, READS, type Rule, UNKNOWN } from "../rule.js";
import { judgeTask } from "../tasks.js";

/** A check when the arguments, joined by spaces, match `form`. */
export const checkForm =
  (form: RegExp): Rule =>
  (args) =>
    form.test(args.join(" ")) ? judgeTask(["check", ...args]) : UNKNOWN;

const aws: Rule = (args) => {
  const [service, operation = ""] = options(args, "--profile --region --output --query --endpoint-url").operands;
  const isQuery = /^(ls|list|(describe|list)-.+|get-caller-identity|filter-log-events)$/.test(operation);

  return isQuery || (service === "logs" && operation === "tail") ? READS : UNKNOWN;
};

export const INSPECTORS: Entry[] = [
  {
    names:
      "ldd pdfinfo mdfind mdls vm_stat system_profiler findmnt lsusb lspci lsmod last glxinfo fc-list pdffonts pg_isready ioreg",
    rule: always(READS),
    reads: ["ldd a"],
  },
  {
    // `--version` and `--help` are reads for every program in the table.
    names: "code lua elixir erl ghc kotlinc scala nginx ffmpeg pandoc protoc pre-commit",
    rule: query(/^-(V|version)$/),
    reads: ["ffmpeg -version"],
    unknown: ["pre-commit run", "./ffmpeg --help", "a --help"],
  },
  {
    // Listing MCP servers can start them, to see whether they answer.
    names: "opencode claude codex gemini",
    rule: query(/^-(V|version)$/, (args) => (args.join() === "mcp,list" ? CHECK : UNKNOWN)),
    reads: ["opencode --version"],
    checks: ["claude mcp list"],
    unknown: ["opencode run a", "claude -p --help", "claude mcp add a", "claude 'mcp list'", "claude -p mcp list"],
  },
  {
    names: "openspec",
    rule: bySubcommand({ "list show status validate instructions": READS }),
    reads: ["openspec status --change a --json"],
    unknown: ["openspec archive a", "openspec new change a"],
  },
  {
    // Its queries may first bring its own database up to date.
    names: "bd",
    rule: checkForm(/^(list|show|ready|blocked|stats|search)(?!.* --claim)( |$)/),
    checks: ["bd ready --json"],
    unknown: ["bd close a", "bd ready --claim"],
  },
  {
    // Of these, only `--version` and `--help` are known.
    names: `shadcn expo tauri nest ng nvcc meson pod godot hugo julia R Rscript pdflatex xelatex tesseract ansible mongosh
      jupyter uvicorn chromium google-chrome firefox clang++ gdb lldb nasm render rector infection php-cs-fixer pint psalm phpmd`,
    rule: always(UNKNOWN),
    reads: ["nvcc --version", "npx shadcn add --help"],
    unknown: ["hugo -version", "npx shadcn add a", "vendor/bin/rector"],
  },
  {
    names: "ffprobe identify",
    rule: (args) => (args.some((arg) => /^-(o|write|report)$/.test(arg)) ? UNKNOWN : READS),
    reads: ["identify a.png"],
    unknown: ["ffprobe -o a b"],
  },
  {
    names: "nvidia-smi",
    rule: query(/^( ?(-L|-q|--(query-[\w-]+|format)=\S+))*$/),
    reads: ["nvidia-smi"],
    unknown: ["nvidia-smi -r"],
  },
  { names: "ifconfig dmesg mount", rule: query(/^(-T)?$/), reads: ["dmesg"], unknown: ["dmesg -C", "mount -a"] },
  {
    names: "defaults launchctl gsettings",
    rule: query(/^(read|list|print|get|list-(keys|schemas|recursively))( |$)/),
    reads: ["defaults read a"],
    unknown: ["defaults write a b c"],
  },
  {
    names: "tmux",
    rule: query(/^(-V|(ls|list-\w+|capture-pane -p)( [-\w:.%]+)*)$/),
    reads: ["tmux ls"],
    unknown: ["tmux ls \\; kill-server"],
  },
  {
    names: "openssl",
    rule: query(
      /^(version( -a)?|x509( -in \S+| -(noout|text|dates|subject|issuer|enddate|fingerprint))+|rand -(hex|base64) \d+)$/,
    ),
    reads: ["openssl x509 -in a -noout -text"],
    unknown: ["openssl x509 -in a -out b"],
  },
  {
    names: "aws",
    rule: aws,
    reads: ["aws --region a s3 ls", "aws ec2 describe-vpcs"],
    unknown: ["aws s3 rm ls", "aws s3api get-object a"],
  },
  {
    names: "gcloud az",
    rule: query(
      /^(config|account|auth|projects|group|vm|compute instances|run services|run revisions|container clusters|builds|services|functions|sql instances|webapp|resource|logging) (list|show|describe|get-value|read)( |$)/,
    ),
    reads: ["gcloud config list"],
    unknown: ["gcloud projects delete list"],
  },
  {
    names: "xcrun xcode-select",
    rule: query(
      /^(--?sdk \S+ )?(-p|--print-path|--show-sdk-[\w-]+|(-f|--find) \S+|(simctl|devicectl|xctrace) list( .*)?)$/,
    ),
    reads: ["xcrun simctl list devices", "xcrun --sdk iphoneos --show-sdk-version"],
    unknown: ["xcrun simctl erase all", "xcrun --sdk macosx clang a.c"],
  },
  {
    names: "adb",
    rule: query(
      /^(-s \S+ )?(version|devices( -l)?|(shell )?logcat -d( -[stv] [\w:*]+)*|shell (getprop|pidof|pm (list packages|path))( [\w.-]+)?)$/,
    ),
    reads: ["adb devices", "adb shell logcat -d -v time"],
    unknown: ["adb logcat -c", "adb shell logcat -d -f a", "adb shell 'getprop; rm a'"],
  },
  {
    // It takes a word that is no subcommand for a folder to deploy.
    names: "vercel",
    rule: query(/^(whoami|ls|list|(projects?|env|domains) (ls|list))$/),
    reads: ["npx vercel whoami"],
    unknown: ["vercel", "vercel status", "vercel env pull"],
  },
  {
    names: "netlify wrangler supabase firebase fly flyctl railway heroku eas",
    rule: query(
      /^(whoami|status|projects:list|(projects?|apps|env|secrets?|functions|migration|deployments|domains|d1) (ls|list))( --json)?$/,
    ),
    reads: ["supabase migration list", "npx wrangler deploy --help"],
    unknown: ["supabase db push"],
  },
  {
    names: "tailscale ollama ufw minikube colima orbctl",
    rule: query(/^(status|list|ps|version)( --json| verbose)?$/),
    reads: ["tailscale status"],
    unknown: ["tailscale up"],
  },
  {
    names: "pm2",
    rule: bySubcommand({ "status list ls ps jlist info show describe logs env": READS }),
    reads: ["pm2 list", "pm2 describe a", "pm2 logs a --lines 9 --nostream"],
    unknown: ["pm2 restart a", "pm2 flush"],
  },
  {
    names: "pacman rpm",
    rule: query(/^-(Q[eilmoqs]*|q[ailf]*|S[si])( \w\S*)*$/),
    reads: ["pacman -Qi a"],
    unknown: ["pacman -Sy"],
  },
  {
    names: "java_home",
    rule: query(/^(-V|-v \S+)?$/),
    reads: ["/usr/libexec/java_home -V"],
    unknown: ["java_home --exec a"],
  },
  {
    names: "flutter dart",
    rule: bySubcommand({ "analyze test": checkForm(/^/), "doctor devices": query(/^(-v)?$/) }),
    checks: ["flutter analyze"],
    writes: ["flutter test --update-goldens"],
    unknown: ["dart fix --apply"],
  },
  {
    names: "rails",
    rule: checkForm(/^(test|routes|about|db:migrate:status|zeitwerk:check)( |$)/),
    checks: ["bin/rails routes"],
    unknown: ["rails db:migrate"],
  },
  {
    names: "prisma",
    rule: checkForm(/^(validate|migrate status|version)( |$)/),
    checks: ["npx prisma validate"],
    unknown: ["prisma format"],
  },
  {
    names: "alembic",
    rule: checkForm(/^(current|history|heads|show)( |$)/),
    checks: ["alembic heads", "python -m alembic history"],
    unknown: ["alembic upgrade head", "python -m alembic stamp head"],
  },
  {
    names: "ty pyrefly phpstan",
    rule: checkForm(/^(check|analy[sz]e)(?!.* --(generate|add|suppress|remove))( |$)/),
    checks: ["ty check"],
    unknown: ["phpstan analyse --generate-baseline"],
  },
  {
    names: "madge depcheck publint expo-doctor",
    rule: byFlag({ "-i --image": UNKNOWN }, CHECK),
    checks: ["npx madge --circular src"],
    unknown: ["madge -i a.svg src"],
  },
];
