import { options } from "../../../shell/rule.js";
import type { Invocation } from "../invocation.js";
import type { Launch, Site, Tool } from "../tool.js";

const MACHINE: Site = { where: "on another machine", isRemote: true };
const POD: Site = { where: "in a pod", isRemote: true };

const SSH_VALUED = "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -P -p -Q -R -S -W -w";
const CONTAINER_VALUED = `-e --env --env-file -u --user -w --workdir -v --volume --mount --name --network --net -p --publish
  --entrypoint --platform -l --label -h --hostname -m --memory --cpus --add-host --link --pull --restart --index
  --volumes-from --cap-add --device --gpus --security-opt --tmpfs --shm-size --ulimit --dns --pid --ipc --userns`;

/** Images that start the program after which they are named. */
const TOOL_IMAGE = /(?:^|\/)(terraform|kubectl|helm|rclone|restic|flyway)(?::[\w.-]+)?$/;

function ssh({ args }: Invocation): Launch {
  // Options may stand on both sides of the host's name.
  const [, ...afterHost] = options(args, SSH_VALUED, true).operands;
  return { command: options(afterHost, SSH_VALUED, true).operands.join(" "), site: MACHINE };
}

/** Where a container sees the folders and volumes that hold something of worth. */
function mountsOf(values: (flags: string) => string[], { isTemporary }: Invocation): string[] {
  const volumes = values("-v --volume").map((volume) => volume.split(":"));
  const mounts = values("--mount").map((mount) => [
    /\b(?:source|src)=([^,]*)/.exec(mount)?.[1],
    /\b(?:target|destination|dst)=([^,]*)/.exec(mount)?.[1],
  ]);

  return [...volumes, ...mounts].flatMap(([source, target, mode]) => {
    const isTemporarySource = /^[/$.]/.test(source ?? "") && isTemporary(source ?? "");
    return source && target && mode !== "ro" && !isTemporarySource ? [target] : [];
  });
}

function container(invocation: Invocation): Launch | undefined {
  const { after, program, isRemote } = invocation;
  const inNew = program.endsWith("compose") ? undefined : (after("run") ?? after("container run"));
  const rest = inNew ?? after("exec|run") ?? after("container|compose exec|run");
  if (!rest) return undefined;

  const { operands, values } = options(rest, CONTAINER_VALUED, true);
  const [image = "", ...words] = operands;
  const entry = values("--entrypoint").at(-1) ?? (inNew && TOOL_IMAGE.exec(image)?.[1]);
  const command = entry ? [entry, ...words] : words;
  const settings = values("-e --env").filter((setting) => setting.includes("="));
  const site: Site = { where: "in a container", isRemote, folder: values("-w --workdir").at(-1) };

  return {
    command: command.length > 0 ? ["env", ...settings, ...command] : [],
    site: inNew ? { ...site, mounts: mountsOf(values, invocation) } : site,
  };
}

const execIn =
  (site: Site) =>
  ({ after }: Invocation): Launch | undefined => {
    const inNew = after("run");
    if (inNew?.includes("--")) return { command: inNew.slice(inNew.indexOf("--") + 1), site: { ...site, mounts: [] } };

    const rest = after("exec|rsh");
    if (!rest) return undefined;

    const command = rest.includes("--")
      ? rest.slice(rest.indexOf("--") + 1)
      : options(rest, "-n --namespace -c --container", true).operands.slice(1);
    return { command, site };
  };

function hostedShell({ after, args, values }: Invocation): Launch | undefined {
  if (!after("... ssh|execute-command")) return undefined;

  const trailing = args.includes("--") ? args.slice(args.indexOf("--") + 1).join(" ") : "";
  return { command: values("--command -C -c").at(-1) ?? trailing, site: MACHINE };
}

function dyno({ after }: Invocation): Launch | undefined {
  const rest = after("run|run:detached");
  if (!rest) return undefined;

  const { operands } = options(rest, "-a --app -r --remote -e --env -s --size", true);
  return { command: operands.join(" "), site: { ...MACHINE, mounts: [] } };
}

export const REMOTE_SHELLS: Tool[] = [
  {
    names: "ssh",
    launches: ssh,
    stops: [
      "ssh web 'echo a > /etc/nginx/nginx.conf'",
      "ssh web 'cd .ssh && : > authorized_keys'",
      "ssh web 'cat > app/.env' < a",
      "ssh -i key me@web 'rm -rf /var/www'",
      "ssh web -t sudo rm /etc/nginx/nginx.conf",
      "ssh web 'cd /tmp/../srv && rm -r \"$DIR\"'",
      "ssh web 'find /srv -mtime +1 -delete'",
      "ssh web 'find /srv -name a | xargs rm'",
      "ssh web 'cd app && git reset --hard origin/main'",
      "ssh web 'git -C app clean -fd'",
      "ssh web 'rm -rf /home/build'",
      "ssh web 'mkfs.ext4 /dev/sdb'",
      "ssh web 'dd if=/dev/zero of=/dev/sda'",
      "ssh web <<'E'\ndocker volume prune -f\nE",
      "ssh web bash -s <<'E'\nrm -rf ~/data\nE",
      "ssh web psql <<< 'DROP TABLE a'",
      "ssh web python3 <<'E'\nfrom pathlib import Path\nfor p in Path('/srv').glob('*.csv'): p.unlink()\nE",
      `ssh web "perl -e 'system(q(git reset --hard))'"`,
      "ssh web curl -X DELETE localhost:9200/a",
      "ssh a \"ssh b 'dropdb shop'\"",
    ],
    passes: [
      "ssh web 'cat >> ~/.ssh/authorized_keys' < a.pub",
      "ssh web './app > app.log 2>&1'",
      "ssh web 'cat /etc/hosts' > hosts",
      "ssh web",
      "ssh web 'grep \"rm -rf\" a.log'",
      "ssh web 'rm -rf /tmp/upload'",
      "ssh web 'd=$(mktemp -d); rm -rf $d'",
      "ssh web 'cd app && rm -rf node_modules dist && git pull && git checkout main'",
      "ssh web 'find /tmp -mtime +1 -delete'",
      "ssh web 'git clean -n; git restore --staged a'",
      "ssh web psql -f drop.sql",
      "ssh web python3 <<'E'\nimport glob, os\nfor f in glob.glob('/tmp/a*'): os.remove(f)\nE",
      "ssh web python3 lint.py <<< 'shutil.rmtree(a)'",
    ],
  },
  {
    names: "docker podman nerdctl finch docker-compose podman-compose",
    valued: "-H --host --context -f --file --project-name --profile",
    launches: container,
    stops: [
      "docker run --rm hashicorp/terraform:1.9 destroy",
      "docker exec -it -u postgres db psql -c 'DROP DATABASE shop'",
      "docker compose exec -T db psql <<< 'TRUNCATE a'",
      "docker exec -i db psql < drop.sql",
      "docker-compose run --rm web rails db:drop",
      "docker exec db sh -c 'rm -rf /var/lib/mysql/*'",
      "docker run --rm -v data:/data alpine rm -rf /data/a",
      `docker exec a python3 -c "import shutil; shutil.rmtree('/data')"`,
      `docker exec a python3 -c "import os; os.system('rm -rf /data')"`,
      `docker exec -i a python3 - <<< "import os; os.remove('app.db')"`,
      `docker compose exec a node -e "fs.rmSync('/data', { recursive: true })"`,
      `docker run -v data:/data ruby ruby -e 'FileUtils.rm_rf "/data/a"'`,
      "docker run --rm postgres psql -h db -c 'DROP TABLE a'",
    ],
    passes: [
      "docker exec web sh -c 'echo a > /etc/hosts'",
      "docker exec web rm -rf /app/.cache",
      "docker exec -w /tmp web rm a",
      `docker exec a python3 -c "import shutil; shutil.rmtree('/app/.cache')"`,
      `docker exec a python3 -c "import os; os.chdir('/tmp'); os.remove('a')"`,
      `docker exec a python3 -c "import shutil, tempfile; d = tempfile.mkdtemp(); shutil.rmtree(d)"`,
      `docker exec a python3 -c "import app; print('shutil.rmtree(1)'); app.names.remove('a')"`,
      `docker exec a python3 -c "open('/app/out.json', 'w').write('1'); os.system('ls /data')"`,
      `docker exec a python3 -c "import subprocess; subprocess.run(command)"`,
      `docker exec a python3 -c "from os import *; f = open('a'); f.truncate(0)"`,
      `docker exec a node -e "for (const f of fs.readdirSync('/tmp/a')) fs.unlinkSync(path.join('/tmp/a', f))"`,
      `docker run --rm python python -c "import shutil; shutil.rmtree('/data')"`,
      "docker exec web curl -X DELETE localhost/a",
      "docker compose run -e RAILS_ENV=test web rails db:reset",
      "docker run --rm alpine rm -rf /etc",
      "docker run --rm -v /tmp/a:/a -v data:/b:ro alpine rm -rf /a /b",
    ],
  },
  {
    names: "kubectl oc k",
    valued: "-n --namespace --context",
    launches: execIn(POD),
    stops: [
      "kubectl run a --image=postgres -- psql -h db -c 'DROP TABLE a'",
      "kubectl -n a exec -it db-0 -c db -- redis-cli flushall",
      "kubectl exec db-0 -- rm -rf /data",
    ],
    passes: [
      "kubectl run a --image=busybox -- rm -r /etc",
      "kubectl exec web -- ls /data",
      "kubectl exec web -- rm /tmp/a",
    ],
  },
  {
    names: "gcloud fly flyctl vagrant aws railway",
    launches: hostedShell,
    stops: ["gcloud compute ssh a --command 'rm -rf /srv'", "fly ssh console -C 'bin/rails db:drop'"],
    passes: ["vagrant ssh -c 'ls /srv'"],
  },
  {
    names: "lxc incus multipass",
    launches: execIn(MACHINE),
    stops: ["lxc exec web -- rm -rf /srv", "multipass delete --purge web"],
    passes: ["incus exec web -- ls /srv"],
  },
  {
    names: "ansible",
    launches: ({ values, has }) => {
      if (has("-C --check")) return undefined;

      const [module = "command"] = values("-m --module-name");
      const settings = values("-a --args").join(" ");
      const path = /\b(?:path|dest|name)=(\S+)/.exec(settings)?.[1];
      if (/(^|\.)file$/.test(module) && path && /\bstate=absent\b/.test(settings))
        return { command: ["rm", "-r", path], site: MACHINE };

      return /(shell|command|raw)$/.test(module) ? { command: settings, site: MACHINE } : undefined;
    },
    stops: ["ansible db -m file -a 'path=/srv state=absent'", "ansible all -m shell -a 'rm -rf /srv'"],
    passes: ["ansible db -C -m file -a 'path=/srv state=absent'", "ansible all -a uptime", "ansible all -m ping"],
  },
  {
    names: "heroku",
    launches: dyno,
    stops: ["heroku run -a shop rails db:reset"],
    passes: ["heroku run rails db:migrate -a shop"],
  },
];
