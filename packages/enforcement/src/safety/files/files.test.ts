import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import type { FileWrite, Shell, ToolUse } from "@idumb/core";
import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { readToolUse } from "../../gate/call.js";
import { actsInCode } from "./code/acts.js";
import { findFileLosses } from "./index.js";

// The finder only judges: none of the commands below is run.
const base = realpathSync.native(mkdtempSync(join(tmpdir(), "idumb-files-")));
const home = join(base, "home");
const root = join(home, "project");
const place = { root, cwd: root, home };

const FILES = {
  "a.txt": "alpha",
  "b.txt": "beta",
  list: "a.txt\n",
  ".env": "KEY=1",
  "src/x.ts": "old api",
  "src/y.ts": "new api",
  "src/z.pyc": "z",
  "copy/x.ts": "other",
  "copy/extra": "extra",
  "dist/out.js": "out",
  "my notes/n.md": "note",
  "../notes.md": "mine",
};
for (const [name, text] of Object.entries(FILES)) {
  mkdirSync(dirname(join(root, name)), { recursive: true });
  writeFileSync(join(root, name), text);
}
symlinkSync("src", join(root, "link"));
utimesSync(join(root, "b.txt"), 1e9, 1e9);
execFileSync("git", ["init", "-q", "--template="], { cwd: root });
execFileSync("git", ["add", "src/x.ts"], { cwd: root });
execFileSync("tar", ["-cf", "../saved.tar", "a.txt", "src/x.ts"], { cwd: root });

afterAll(() => rmSync(base, { recursive: true }));

async function found(use: ToolUse) {
  const call = readToolUse(use, place, { writingTools: [] });
  return call ? findFileLosses(call, use, place, { TMPDIR: join(base, "tmp"), OUT: "dist" }) : [];
}

/** Discarded paths as they are, replaced ones after a `>`, doubtful ones after a `?`, and any other loss by its kind. */
async function summary(use: ToolUse): Promise<string> {
  const names = (await found(use)).flatMap((loss) => {
    if (loss.kind !== "files") return loss.kind;

    const signs = (loss.isDoubtful ? "?" : "") + (loss.how === "replaces" ? ">" : "");
    return loss.paths.map((path) => signs + (relative(root, path) || "."));
  });
  return [...new Set(names)].sort().join(" ");
}

const shellUse = (command: string, shell?: Shell): ToolUse => ({
  kind: "shell",
  tool: "bash",
  input: {},
  command,
  cwd: root,
  background: false,
  shell,
});

/** Each line is a command, `=>` and what it loses. `⏎` breaks a line. */
function cases(title: string, table: string, shell?: Shell): void {
  const rows = table
    .trim()
    .split("\n")
    .map((line) => line.trim().split(/ =>(?!.* =>) ?/));

  describe(title, () => {
    test.each(rows)("%s", async (command = "", want) => {
      expect(await summary(shellUse(command.replaceAll("⏎", "\n"), shell))).toBe(want);
    });
  });
}

cases(
  "removals",
  `
  rm a.txt missing => a.txt
  rm src =>
  sudo /bin/rm src -fr => src
  rm -rf link => link
  rm -rf link/ => src
  rm -- *.txt => a.txt b.txt
  rm src/{x,y}.ts => src/x.ts src/y.ts
  rm -r "my notes" => my notes
  rm -rf .[!.]* => .env .git
  shopt -s extglob; cd src; rm !(*.ts) => src/z.pyc
  rm -r ~/missing => ../missing
  find ~/missing -delete => ../missing
  rm ~/*.none =>
  rm ~/notes.md => ../notes.md
  unlink a.txt; shred -u b.txt => a.txt b.txt
  npx rimraf 'src/**/*.ts' => src/x.ts src/y.ts
  npx del-cli '*.txt' '!a.txt' => b.txt
  flock /tmp/lock rm a.txt => a.txt
  $(which rm) {a.txt,"my notes"/n.md,~/notes.md} => ../notes.md a.txt my notes/n.md
  awk 'BEGIN { system("rm a.txt") }' => a.txt
  echo cm0gYS50eHQ= | base64 -d | sh => a.txt
  sh -c 'if'; rm a.txt => a.txt
  d=/tmp/run-$(date +%s); mkdir $d; cd $d; rm -rf * $d =>
  rm --help a.txt =>
  rmdir src; trash a.txt =>
  echo 'rm -rf src' > new =>
  echo 'rm a.txt' | sh => a.txt
  cat > new <<E⏎rm -rf src⏎E =>
`,
);

cases(
  "writing over a file",
  `
  echo x > a.txt => >a.txt
  echo x >> a.txt; sed -i s/a/b/ a.txt; ls | tee -a a.txt; ls > /dev/null 2>&1 =>
  : > a.txt; > b.txt => a.txt b.txt
  cat /dev/null > a.txt; cp /dev/null b.txt => a.txt b.txt
  truncate -s 0 a.txt; truncate -s +1K b.txt => a.txt
  dd if=/dev/zero of=a.txt; dd if=x of=b.txt => >b.txt a.txt
  ls | tee a.txt; sort -o b.txt x => >a.txt >b.txt
  curl -sSLo a.txt example.com; curl -O example.com/b.txt => >a.txt >b.txt
  echo x > link/x.ts => >src/x.ts
  cp a.txt b.txt => >b.txt
  cp -n a.txt b.txt; mv --backup a.txt b.txt; cp a.txt src =>
  cp -r src/. copy; cp -r src dist => >copy/x.ts
  mv src/x.ts copy => >copy/x.ts
  mv a.txt new; mv src lib =>
  mv a.txt /dev/null => a.txt
  ln -sf a.txt b.txt; ln -s b.txt a.txt; ln -sfn copy link => >b.txt
  tar xf ../saved.tar => >a.txt >src/x.ts
  tar -xf ../saved.tar -C copy --strip-components=1 => >copy/x.ts
  tar xkf ../saved.tar; tar xf ../saved.tar -C dist =>
  tar czf new.tgz --remove-files src => src
  rsync -a --delete src/ copy/ => >copy/x.ts copy/extra
  rsync -a --delete --exclude extra src/ copy/ => >copy/x.ts
  rsync -an --delete src/ copy/; rsync -a --delete src copy/; rsync -a --delete src/ host:copy/ =>
`,
);

cases(
  "earlier steps of the line",
  `
  echo x > new; rm new =>
  mv a.txt new && rm new => a.txt
  mv a.txt new && echo x > a.txt =>
  mkdir d && mv a.txt b.txt d && rm -r d => a.txt b.txt
  mv copy/* dist/ && rm -r copy =>
  mv copy/* lib/; rm -r copy => ?copy
  mv a.txt new; echo x > a.txt => ?>a.txt
  make && mv a.txt new; rm -f a.txt => ?a.txt
  mv a.txt new || exit; mv b.txt other; rm -f a.txt b.txt => ?b.txt
  for f in copy/*; do mv "$f" dist; done && rm -r copy => ?copy ?copy/x.ts
  mv a.txt new; make; mv new a.txt =>
  cd src && rm x.ts => src/x.ts
  cd missing && rm a.txt =>
  cd missing; rm a.txt => a.txt
  cd missing || exit 1; rm a.txt =>
  git clone url new; cd new; rm -rf .git =>
  [ -f .env ] || cp a.txt .env =>
  if [[ -d src ]]; then rm a.txt; else rm b.txt; fi => a.txt
  if make; then rm a.txt; else rm b.txt; fi => a.txt b.txt
  make || exit 1; rm a.txt => a.txt
  make && exit 0; rm a.txt => a.txt
`,
);

cases(
  "variables and substitutions",
  `
  rm -rf "$OUT" $TMPDIR/x => ../../tmp/x dist
  rm -rf "$UNSET" =>
  rm -rf "\${UNSET:-src}" "$PWD/a.txt" "$(pwd)/b.txt" => a.txt b.txt src
  cd src; rm -rf "$(git rev-parse --show-toplevel)/.git" => .git
  d=$(mktemp -d) && cd "$d" && make && rm -rf *; rm -rf "$d" =>
  trap 'rm -rf "$d"' EXIT; d=$(mktemp -d) =>
  clean() { rm -rf "$d"; }; trap clean EXIT; d=src => src
  files=(a.txt "my notes"); rm -r "\${files[@]}" => a.txt my notes
  f() { rm "$@"; }; f a.txt b.txt => a.txt b.txt
  f=a.md; rm "\${f%.md}.txt" => a.txt
  rm -rf "$(tool)" => unknown-files
  source env.sh; rm -rf "$DIR" => unknown-files
  cd "$(tool)" && rm -rf src => unknown-files
  rm -rf "$(tool)/node_modules" "/tmp/run-$(tool)" out.$$ =>
  rm -rf "dist/$(tool)" => dist/out.js
  rm -rf ~/"$(tool)" => unknown-files
`,
);

cases(
  "searches and loops",
  String.raw`
  find . -name '*.pyc' -delete => src/z.pyc
  find . -name '*.none' -delete; find . -type d -empty -delete =>
  find src -type f ! -name '*.ts' -exec rm {} + => src/z.pyc
  find src \( -name 'x*' -o -name 'y*' \) -exec rm {} \; => src/x.ts src/y.ts
  find src -name 'x*' -o -name 'y*' -delete => src/y.ts
  find src -delete -name none => src/x.ts src/y.ts src/z.pyc
  find . -path ./src -prune -o -name x.ts -print | xargs rm => copy/x.ts
  find . -maxdepth 1 -mtime +30 -delete => b.txt
  find src -regex '.*\.\(pyc\|o\)' -execdir rm {} \; => src/z.pyc
  find . -name '*.md' -print0 | xargs -0 rm => my notes/n.md
  find . -name a.txt -exec sh -c 'rm "$1"' _ {} \; => a.txt
  find "$(tool)" -name '*.pyc' -delete =>
  find "$(tool)" -name '*.ts' -delete => unknown-files
  rm $(find src -name '*.ts') => src/x.ts src/y.ts
  fd -e pyc -x rm => src/z.pyc
  ls *.txt | grep -v '^a' | xargs -I{} rm {} => b.txt
  ls -t *.txt | tail -n +2 | xargs rm => b.txt
  git ls-files -z | xargs -0 rm => src/x.ts
  grep -rl 'old api' src | xargs rm => src/x.ts
  xargs rm < list => a.txt
  find src -name 'y*' > found; cat found | xargs rm => src/y.ts
  tool | xargs rm => unknown-files
  echo a.txt | parallel rm; parallel 'rm {.}.txt' ::: b.md => a.txt b.txt
  for f in *.txt; do [ "$f" = a.txt ] && continue; rm "$f"; done => b.txt
  for f in *.txt; do mv "$f" "$(basename "$f" .txt).md"; done =>
  find src -name 'x*' | while read -r f; do rm "$f"; done => src/x.ts
  while IFS= read -r -d '' f; do rm "$f"; done < <(find . -name '*.md' -print0) => my notes/n.md
  ls *.txt | sed 's/^/rm /' | sh => a.txt b.txt
`,
);

cases(
  "code for an interpreter",
  `
  python3 -c "import shutil; shutil.rmtree('src', ignore_errors=True)" => src
  python -c "import os, glob; [os.remove(f) for f in glob.glob('*.txt')]" => a.txt b.txt
  python - <<E⏎from pathlib import Path⏎d = Path('src')⏎for p in d.rglob('*.pyc'): p.unlink()⏎(d / 'x.ts').unlink()⏎E => src/x.ts src/z.pyc
  python -c "import os⏎for f in os.listdir('src'):⏎ if f.endswith('.pyc'): os.remove(os.path.join('src', f))" => src/z.pyc
  python -c "import os; os.system('rm a.txt'); subprocess.run(['rm', 'b.txt'])" => a.txt b.txt
  python -c "open('a.txt', 'w').write('x'); open('b.txt', 'a')" => >a.txt
  python -c "s = open('a.txt').read(); open('a.txt', 'w').write(s)" =>
  python -c "print('shutil.rmtree(1)'); x = [1]; x.remove(1) # os.remove('a.txt')" =>
  python -c "import shutil, tempfile; d = tempfile.mkdtemp(); shutil.rmtree(d)" =>
  python -c "import os; os.remove(pick())" => unknown-files
  node -e "require('fs').rmSync('src', { recursive: true })" => src
  node -e "['a.txt', 'b.txt'].forEach((f) => fs.unlinkSync(f))" => a.txt b.txt
  node -e "require('child_process').execSync('rm -r src'); /a/.exec('rm a.txt')" => src
  deno eval "await Deno.remove('a.txt')"; bun -e "await Bun.write('b.txt', '')" => >b.txt a.txt
  perl -e 'unlink glob "*.txt"' => a.txt b.txt
  perl -e 'use File::Path qw(rmtree); rmtree("src") or die' => src
  perl -pi -e 's/unlink/x/' a.txt =>
  ruby -rfileutils -e 'FileUtils.rm_rf "src"; Dir["*.txt"].each { |f| File.delete(f) }' => a.txt b.txt src
  php -r 'array_map("unlink", glob("*.txt"));' => a.txt b.txt
`,
);

cases(
  "ruin",
  `
  rm -rf / => ruin
  rm -rf /* => ruin
  rm -rf ~ => ruin
  rm -rf "$HOME"/* => ruin
  cd && rm -rf * => ruin
  rm -rf ../.. => ruin
  find ~ -type f -delete => ruin
  find / -mindepth 1 | xargs rm -rf => ruin
  rsync -a --delete dist/ ~/ => ruin
  python -c "import shutil, os; shutil.rmtree(os.path.expanduser('~'))" => ruin
  dd if=/dev/zero of=/dev/sda => ruin
  cat a.txt > /dev/nvme0n1 => ruin
  mkfs.ext4 /dev/sdb1 => ruin
  wipefs -a /dev/sda => ruin
  wipefs /dev/sda; fdisk -l /dev/sda; dd if=/dev/sda of=new; mkfs.ext4 new.img =>
  rm -rf '~' =>
  rm -rf ~/project => .
  rm -rf "$UNSET"/* => irreversible
  rm -rf "\${UNSET:?}"/* =>
  [ -n "$UNSET" ] && rm -rf "$UNSET"/* =>
  set -eu; rm -rf "$UNSET"/* =>
`,
);

cases(
  "PowerShell",
  `
  Remove-Item -Recurse -Force src => src
  Remove-Item src -Recurse -WhatIf =>
  Remove-Item -Recurse $env:OUT => dist
  Set-Content a.txt x; Add-Content b.txt x; echo x >> b.txt => >a.txt
  cmd /c rd /s /q src => src
`,
  "powershell",
);

test.each<[string, Partial<FileWrite>[], string]>([
  ["a whole new text", [{ path: "a.txt", content: "x" }], ">a.txt"],
  ["a new file", [{ path: "new", content: "x" }], ""],
  ["an edit", [{ path: "a.txt", edits: [{ from: "a", to: "b" }] }], ""],
  ["a deletion", [{ path: "a.txt", content: "" }], "a.txt"],
  ["a move to a free name", [{ path: "a.txt", content: "" }, { path: "new" }], ""],
  ["a move onto a file", [{ path: "a.txt", content: "" }, { path: "b.txt" }], ">b.txt"],
])("an editing tool: %s", async (_, given, want) => {
  const changes = given.map((change) => ({ ...change, path: join(root, change.path ?? ""), isSeenByHost: true }));
  expect(await summary({ kind: "write", tool: "patch", input: {}, changes })).toBe(want);
});

test.each([
  [`python -c "import subprocess; subprocess.run(['git', 'reset', '--hard'])"`, ["git reset --hard"]],
  [`node -e "require('child_process').execSync('git push -f')"`, ["git push -f"]],
  [`python -c "print('git reset --hard'); os.remove('a.txt')"`, []],
])("the commands that %s starts", (command, want) => {
  const acts = readToolUse(shellUse(command), place, { writingTools: [] })?.acts ?? [];

  expect(acts.flatMap((act) => actsInCode(act, place)).map(({ words }) => words.join(" "))).toEqual(want);
});

test("each loss names the step that causes it", async () => {
  const losses = await found(shellUse("rm -r dist; rm $(cat list); find src -name 'x*' -delete; ls > b.txt"));

  expect(losses.map(({ act }) => act.spellings[0])).toEqual([
    "rm -r dist",
    "rm $(cat list)",
    "find src -name x* -delete",
    "> b.txt",
  ]);
});

test("a removal is found whatever words come in the commands before it", async () => {
  const program = fc.constantFrom(
    ..."find,xargs,grep -l,tar,rsync,sed,ls,cp,fd,parallel,python -c,perl -e,test".split(","),
  );
  const word = fc.oneof(
    fc.constantFrom("(", ")", "!", "-o", "-name", "-exec", "{}", "-n", "src", "rmtree(", ""),
    fc.string({ maxLength: 8 }),
  );
  const quote = (text: string): string => `'${text.replace(/['/]|\.\./g, "")}'`;

  await fc.assert(
    fc.asyncProperty(program, fc.array(word, { maxLength: 5 }), async (name, words) => {
      const command = `x=$(echo a | ${name} ${words.map(quote).join(" ")}); rm "$(echo ~)/notes.md"`;
      expect(await summary(shellUse(command))).toContain("../notes.md");
    }),
    { seed: 19, numRuns: 200 },
  );
});
