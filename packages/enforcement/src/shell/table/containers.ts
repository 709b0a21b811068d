import {
  byFlag,
  bySubcommand,
  CHECK,
  DESTROYS,
  type Entry,
  options,
  outputFlag,
  query,
  READS,
  type Rule,
  UNKNOWN,
  WRITES,
} from "../rule.js";

const exec: Rule = (args) => {
  const { operands, has, values } = options(
    args,
    "-e --env --env-file -u --user -w --workdir --index --detach-keys",
    true,
  );
  const words = operands.slice(1);
  if (words.length === 0 || has("--env-file")) return UNKNOWN;

  const settings = values("-e --env").filter((setting) => setting.includes("="));
  return { ...UNKNOWN, remote: { words: [...settings, ...words] }, isRemoteCheckAllowed: true };
};

const execInPod: Rule = (args) => {
  const words = args.includes("--") ? args.slice(args.indexOf("--") + 1) : [];
  return words.length > 0 ? { ...UNKNOWN, remote: { words } } : UNKNOWN;
};

const QUERIES = {
  "ps ls images logs inspect info version top stats history port diff df show _": READS,
  prune: DESTROYS,
};
const compose = bySubcommand(
  { ...QUERIES, exec: (args) => ({ ...exec(args), ...WRITES }), config: outputFlag("-o --output") },
  "-f --file -p --project-name --project-directory --profile --env-file",
  WRITES,
);
const docker = bySubcommand(
  {
    ...QUERIES,
    compose,
    "container image volume network system context manifest service stack node": bySubcommand(QUERIES, "", WRITES),
    exec,
    run: UNKNOWN,
    buildx: query(/^(ls|du|version|inspect( \w\S*)?|history (ls|logs|inspect)( \S+)?)?$/, WRITES),
  },
  "-H --context",
  WRITES,
);

export const CONTAINERS: Entry[] = [
  {
    names: "docker podman",
    rule: docker,
    reads: [
      "docker system df",
      "docker ps",
      "docker compose -f a logs",
      "docker service ls",
      "docker exec -it -u a b ls -l",
      "docker compose exec -T a sh -c 'ls | wc'",
      "docker exec -e PGUSER=a b psql -c 'select 1'",
    ],
    checks: ["docker compose exec a pytest"],
    writes: [
      "docker rm a",
      "docker system prune",
      "docker service rm a",
      "docker create a --help",
      "docker buildx history rm a",
      "docker compose exec a rm b",
    ],
    unknown: [
      "docker run a",
      "docker exec ls rm a",
      "docker exec a sh -c 'ls > b'",
      "docker exec -i a sh <<E\nrm b\nE",
      "docker exec -i a psql < b",
      "docker exec -e PAGER=a b git log",
      "docker exec -e UPDATE_SNAPSHOTS=1 a jest",
      "docker exec $a",
    ],
  },
  { names: "docker-compose", rule: compose, reads: ["docker-compose ps"], writes: ["docker-compose up"] },
  {
    names: "kubectl",
    rule: bySubcommand(
      {
        "get describe logs top explain version api-resources api-versions events": READS,
        exec: execInPod,
        "rollout auth": query(/^(status|history|can-i|whoami)\b/),
        "cluster-info": query(/^$/),
        config: bySubcommand({ "view current-context get-contexts": READS }, "", WRITES),
        kustomize: query(/^[^-\s]*$/),
        delete: DESTROYS,
        "apply create patch scale edit": WRITES,
      },
      "-n --namespace --context --kubeconfig",
    ),
    reads: ["kubectl -n a get pods", "kubectl exec a -- cat b"],
    unknown: ["kubectl exec a -- rm b", "kubectl exec a -- make"],
    writes: ["kubectl apply -f a"],
  },
  {
    names: "helm terraform tofu",
    rule: bySubcommand({
      "list status show version output history get search": READS,
      "state workspace repo": query(/^(list|show)\b/),
      fmt: query(/(^| )-check( |$)/, WRITES),
      "validate lint": CHECK,
      providers: query(/^$/),
      template: byFlag({ "--output-dir --post-renderer --dependency-update": UNKNOWN }, READS),
      "destroy uninstall": DESTROYS,
      "apply install upgrade init": WRITES,
    }),
    reads: ["terraform fmt -check", "helm list"],
    writes: ["terraform apply"],
  },
];
