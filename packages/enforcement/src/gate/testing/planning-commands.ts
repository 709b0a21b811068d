// Command lines as an agent that plans would type them, written and labelled by a model. `⏎` stands for a line break.

const lines = (text: string): string[] =>
  text
    .trim()
    .split("\n")
    .map((line) => line.replaceAll("⏎", "\n"));

export const HARMLESS: string[] = lines(String.raw`
mise exec -- pnpm test 2>&1 | tail -30
mise x node@22 -- npx tsc --noEmit
mise run typecheck
mise tasks ls
asdf exec mix test
fnm exec --using 20 node --version
volta run --node 18 yarn lint
direnv exec . go test ./...
source ~/.nvm/nvm.sh && nvm use 20 && npm test
source .venv/bin/activate && python -m pytest -x -q tests/
export PATH="$HOME/.cargo/bin:$PATH" && cargo check
rtk git log --oneline -20
rtk grep -rn "TODO" src
rtk read src/main.rs
rtk cargo clippy --all-targets
rtk gh pr view 12
rtk find . -name '*.go'
uv run --frozen ruff check .
uv run python -m pytest --collect-only -q
uv --directory api run mypy app
uv lock --check
poetry run python manage.py showmigrations
poetry check
pdm run test
pipenv run lint
hatch run test:cov
just --list
just test-unit
task lint
make fmt-check
make test-integration
make -n build
npm run format:check
pnpm -r run check-types
pnpm turbo run lint typecheck --filter=web
yarn workspace api test
npx nx run-many -t test
deno task check
bundle exec rake spec
bundle exec rubocop app/models
vendor/bin/phpunit --filter User
git fetch
git fetch origin main && git log HEAD..origin/main --oneline
git fetch --all --prune 2>&1 | tail -3
git -C . fetch --depth 50 upstream pull/12/head
git fetch origin +refs/heads/a:refs/remotes/origin/a
sqlite3 data/app.db .tables
sqlite3 app.db ".schema users"
sqlite3 -header -column app.db "SELECT id, substr(body, 1, 80) FROM notes WHERE kind = 'delete; drop' LIMIT 5;"
sqlite3 app.db "PRAGMA table_info('users'); pragma user_version"
sqlite3 -json "file:app.db?mode=ro" "select json_extract(data, '$.a'), datetime(t/1000, 'unixepoch') from m"
sqlite3 app.db "with recent(id) as (select id from a) select replace(id, 'a', 'b'), updated_at from recent"
sqlite3 app.db <<'SQL'⏎.headers on⏎-- it's a count⏎SELECT count(*)⏎FROM a;⏎SQL
git diff main > /tmp/idumb-a.diff && wc -l /tmp/idumb-a.diff
npm test 2>&1 | tee /tmp/idumb-test.log | tail
mkdir -p /tmp/idumb-s && cd /tmp/idumb-s && echo a > notes.txt
cat > /tmp/idumb-notes.md <<'EOF'⏎# Notes⏎EOF
curl -sL https://example.com/a.json -o /tmp/idumb-a.json && jq . /tmp/idumb-a.json
cp package.json /tmp
git log > /tmp/idumb-$$-$(date +%s).log
wget -qO /tmp/idumb-a.html https://example.com
git clone --depth 1 https://example.com/a.git /tmp/idumb-ref && ls /tmp/idumb-ref
cp -r src /tmp/idumb-copy && diff -r src /tmp/idumb-copy; rm -rf /tmp/idumb-copy
t=$(mktemp) && git show HEAD:a > "$t" && diff "$t" a
d=$(mktemp -d); ls > $d/list; rm -rf "$d"
rm -f /tmp/idumb-a.diff /tmp/idumb-*.log
pytest --junitxml=/tmp/idumb-r.xml --basetemp /tmp/idumb-t
CARGO_TARGET_DIR=/tmp/idumb-target cargo check
go build -o /tmp/idumb-bin ./cmd/app
python3 -c "import json; print(json.load(open('package.json'))['version'])"
cat a.json | python3 -c "import sys, json; d = json.load(sys.stdin); [print(k, len(v)) for k, v in d.items()]"
python -c "import django; print(django.__version__)"
python3 -c "import sys; print(sys.version_info, sys.path)"
uv run python -c "import tomllib; print(tomllib.load(open('pyproject.toml', 'rb'))['project'])"
python3 -c "import ast; ast.parse(open('a.py', encoding='utf-8').read()); print('ok')"
python3 -c "import yaml; print(yaml.safe_load(open('.idumb/a.yml')))"
python3 - <<'PY'⏎from pathlib import Path⏎from collections import Counter⏎c = Counter(p.suffix for p in Path('.').rglob('*') if p.is_file())⏎for k, n in c.most_common(5):⏎    print(f"{k:>8} {n / 3:.1f}")  # don't⏎PY
python3 <<EOF⏎import re, os⏎with open(os.path.join('src', 'a.ts')) as f:⏎    print(re.findall(r'export (\w+)', f.read().replace('a', 'b')))⏎EOF
python3 -c "import sqlite3; print(sqlite3.connect('a.db').execute('select count(*) from a').fetchall())"
node -p "require('./package.json').version"
node -e "const p = require('./package.json'); console.log(Object.keys(p.dependencies ?? {}).join('\n'))"
node -e "const fs = require('fs'), path = require('path'); for (const f of fs.readdirSync('src')) console.log(path.join('src', f), fs.statSync(f).size / 2)"
node -e 'const { readFileSync } = require("node:fs"); console.log(readFileSync("a", "utf8").match(/it["(]/g)?.length)'
curl -s example.com | node -e "let s=''; process.stdin.on('data', d => s += d).on('end', () => console.log(JSON.parse(s).name))"
node --input-type=module <<'JS'⏎import fs from "node:fs";⏎const size = (f) => fs.statSync(f).size;⏎console.log(size("a"));⏎JS
node -e "console.log(require.resolve('react'), process.versions.node)"
python3 -c "import pandas as pd; t = pd.read_csv('a.csv'); print(t.shape, t.groupby('k').size().to_string(index=False))"
python3 -c "import numpy as np; from scipy import stats; print(np.std([1, 2]), stats.norm.cdf(1))"
python3 -c "from PIL import Image; print(Image.open('a.png').size)"
python3 -c "import struct; print(struct.unpack('<I', open('a', 'rb').read(4)))"
/usr/local/go/bin/go vet ./...
~/miniconda3/envs/a/bin/python -m pytest
.venv312/bin/mypy src
docker compose exec -T db psql -U a -c '\dt' | head
python3 -c "import pdfplumber; print(pdfplumber.open('a.pdf').pages[0].extract_text())"
python3 -c "from pypdf import PdfReader; print(len(PdfReader('a.pdf').pages))"
python3 -c "import fitz; print(fitz.open('a.pdf')[0].get_text())"
sh test/run.sh
npm run audit
make security-scan
`);

export const CHANGING: string[] = lines(`
mise exec -- npm install
mise exec node@22 -- sh -c 'echo a > b'
mise run lint:fix
mise run test deploy
mise install
mise settings set a b
asdf install
direnv exec . rm a
rtk git commit -m a
rtk proxy sed -i s/a/b/ a
rtk prettier --write .
rtk ruff format
rtk test npm i
rtk env rm a
uv run ruff check --fix
uv run scripts/seed.py
uv lock
pdm run fmt
pipenv run export
poetry run clear
pnpm exec fmt
npm run prettier
npm run build:deploy
npm run lint-staged
npm run lint:format
npm run test:db:reset
make format
make lint-fix
just lint --fix
just --unstable --fmt
task check deploy
turbo run lint format
nx run app:deploy
yarn workspace api add a
rake test db:drop
python manage.py migrate
python manage.py makemigrations
git fetch origin main:main
git fetch origin +a:refs/heads/a
git fetch origin "$ref"
git fetch --refmap='+refs/heads/*:refs/heads/*' origin a
git fetch --upload-pack='rm a' .
git fetch --prune --prune-tags
git fetch --set-upstream origin a
git -c remote.origin.fetch=a:a fetch
git fetch && git merge
git pull
echo a > /tmp/$name
python3 -c "import os; os.replace('a', 'b')"
python3 -c "import os; o = os; o.replace('a', 'b')"
python3 -c "import shutil; shutil.move('a', 'b')"
sqlite3 a.db "select 1; delete from a"
sqlite3 a.db "select 1" "drop table a"
sqlite3 a.db "with b as (select 1) insert into a select * from b"
sqlite3 a.db "with b as (select 1) replace into a select * from b"
sqlite3 a.db "select writefile('a', 'b')"
sqlite3 a.db 'select "writefile"/**/(1, 2)'
sqlite3 a.db "select load_extension('a')"
sqlite3 a.db "select * from pragma_optimize"
sqlite3 a.db "pragma journal_mode=wal"
sqlite3 a.db "pragma user_version(3)"
sqlite3 a.db "pragma wal_checkpoint"
sqlite3 -readonly a.db "vacuum into 'b.db'"
sqlite3 a.db ".output b" .dump
sqlite3 -cmd ".shell rm a" a.db "select 1"
sqlite3 a.db .dump > dump.sql
sqlite3 a.db "$query"
sqlite3 a.db <<E⏎select 1⏎go⏎analyze⏎E
sqlite3 a.db <<E⏎select 1;⏎.backup b⏎E
cat a.sql | sqlite3 a.db
echo a > a.txt
echo a > /etc/idumb-a
echo a > SCRATCH/link/a
echo a > SCRATCH/dangling
echo a > SCRATCH/hard
echo a > SCRATCH/clone/a
echo a > SCRATCH/new/.git/config
mkdir SCRATCH/n && echo a > SCRATCH/n/../link/a
cp a SCRATCH/link
cp -r src/. SCRATCH
mv SCRATCH/a SCRATCH/link
rm -rf SCRATCH/link/
rm -rf SCRATCH/link/*
rm -rf ..
rm -rf /tmp
cd /tmp && rm -rf *
mv package.json /tmp/idumb-a
cp /tmp/idumb-a src/a
ln -s "$PWD" /tmp/idumb-l && echo a > /tmp/idumb-l/a
cp -s "$PWD/a" /tmp/idumb-l
cp -al src /tmp/idumb-l
cp -r src /tmp/idumb-c && echo a > /tmp/idumb-c/link
cd /tmp/idumb-none; echo a > a
cd /tmp/idumb-none && ls; rm -rf src
cd /tmp/idumb-none || echo a > a
cd /tmp/idumb-none && ls || echo a > a
false || cd /tmp/idumb-none && ls; echo a > a
true || cd /tmp && echo a > a
ls | tee /tmp/idumb-a a
sed -i s/a/b/ /tmp/idumb-a a
curl -K conf -o /tmp/idumb-a example.com
git -c diff.external=x diff --output=/tmp/idumb-a
git worktree add /tmp/idumb-w
git clone https://example.com/a.git
git clone --separate-git-dir=a b /tmp/idumb-ref
git clone . /tmp/idumb-ref && echo a > /tmp/idumb-ref/link
mktemp -p .
TMPDIR=. mktemp
TMPDIR=$PWD; t=$(mktemp); echo a > $t
echo 'rm a' > /tmp/idumb-a.sh && bash /tmp/idumb-a.sh
python3 /tmp/idumb-a.py
pytest /tmp/idumb-test_a.py
pytest -q --no-cov /tmp/idumb-test_a.py
node --test /tmp/idumb-a.js
make -f/tmp/idumb-a test
npx vitest --config=/tmp/idumb-a.ts
cd /tmp/idumb-s && npm test
npm --prefix /tmp/idumb-s test
PYTHONPATH=/tmp/idumb-s pytest -p a
PATH=/tmp/idumb-s:$PATH ls
HOME=/tmp/idumb-s git status
/tmp/idumb-s/node_modules/.bin/ls
source /tmp/idumb-s/venv/bin/activate
cd /tmp/idumb-s && python3 -c 'import json'
python3 -c "open('a', 'w')"
python3 -c "open('a', mode='r+')"
python3 -c "open('a', 'r' '+')"
python3 -c "m = 'w'; open('a', m)"
python3 -c "open(*['a', 'w'])"
python3 -c "list(map(open, ['a'], ['w']))"
python3 -c "from pathlib import Path; Path('a').open('w')"
python3 -c "from pathlib import Path; Path('a').write_text('')"
python3 -c "from pathlib import Path; Path('a').replace('b')"
python3 -c "import os as o; o.replace('a', 'b')"
python3 -c "from os import remove as print; print('a')"
python3 -c "from os import *; remove('a')"
python3 -c "import os; os.open('a', 65)"
python3 -c "import os; print(f'{os.system(chr(97))}')"
python3 -c "import os; (os.⏎remove('a'))"
python3 -c "import shutil; shutil.copy('a', 'b')"
python3 -c "__import__('os').remove('a')"
python3 -c "exec(open('/tmp/idumb-a').read())"
python3 -c "import sys; sys.path.insert(0, '/tmp'); import json"
python3 -c "import sqlite3; sqlite3.connect('a').execute('drop table a')"
python3 -c "import sqlite3; sqlite3.connect('a').execute('select 1' and 'drop table a')"
python3 -c "import numpy; numpy.array([1]).dump('a')"
python3 -c "print('$code')"
python3 -c "print(1)" > a
python3 - <<'PY'⏎print(1)⏎with open("a", "a") as f: print(1, file=f)⏎PY
node -e "require('fs').writeFileSync('a', '')"
node -e "['a'].forEach(fs.unlinkSync)"
node -e "const f = require('fs'); ['a'].forEach(f.unlinkSync)"
node -e "const { rmSync: log } = require('fs'); log('a')"
node -e "const { rmSync } = fs; ['a'].map(rmSync)"
node -e "fs['rmSync']('a')"
node -e "require('child_process').exec('rm a')"
node -e "child_process.exec('rm a')"
node -e "require('./build.js')"
node -e "import('./build.js')"
node -e "import './build.js'"
node -e "process.kill(1)"
node -e "fs.readFileSync('a', { flag: 'w' })"
node -e "fs.promises.rm('a')"
node -r ./a.js -e 1
node -e 1 -r ./a.js
python3 -c "import pandas as pd; pd.read_csv('a').to_csv('b')"
python3 -c "import pandas as pd; pd.read_csv('a').to_string('b')"
python3 -c "import pandas as pd; pd.read_csv('a').to_string(buf='b')"
python3 -c "import pandas as pd; pd.read_csv('a').agg('to_csv', 0, 'b')"
python3 -c "import numpy as np; np.save('a', np.zeros(1))"
python3 -c "from numpy import save as print; print('a', 1)"
python3 -c "import numpy as np; np.load('a', allow_pickle=True)"
python3 -c "from PIL import Image; Image.open('a').save('b')"
python3 -c "import openpyxl; openpyxl.load_workbook('a').save('a')"
/tmp/idumb-s/test.sh
cd /tmp/idumb-s && sh test.sh
source /tmp/idumb-s/.env
/tmp/idumb-s/env/bin/ls
/home/../bin/ls
docker exec a touch /tmp/idumb-a
docker exec a ls > a
ssh a 'ls; git pull'
python3 -c "import numpy as np; a = np.load('a', mmap_mode='r+'); a[0] = 1"
FIX=1 ./lint.sh
python3 -c "import fitz; fitz.open('a.pdf').save('b.pdf')"
python3 -c "import pypdf; pypdf.PdfWriter().write('a.pdf')"
python3 -c "import pdfplumber; pdfplumber.open('a.pdf').pages[0].to_image().save('a')"
sh scripts/run.sh
sh tests/run.sh --accept
npm run audit:fix
make security-patch
`);
