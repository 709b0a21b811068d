import {
  byFlag,
  bySubcommand,
  CHECK,
  DESTROYS,
  type Entry,
  outputFlag,
  query,
  READS,
  UNKNOWN,
  WRITES,
} from "../rule.js";

const QUERIES = {
  "ps ls images logs inspect info version top stats history port diff df show _": READS,
  prune: DESTROYS,
};
const compose = bySubcommand(
  { ...QUERIES, config: outputFlag("-o --output") },
  "-f --file -p --profile --env-file",
  WRITES,
);
const docker = bySubcommand(
  {
    ...QUERIES,
    compose,
    "container image volume network system context buildx manifest": bySubcommand(QUERIES, "", WRITES),
    "run exec": UNKNOWN,
  },
  "-H --context",
  WRITES,
);

export const CONTAINERS: Entry[] = [
  {
    names: "docker podman",
    rule: docker,
    reads: ["docker system df", "docker ps", "docker compose -f a logs"],
    writes: ["docker rm a", "docker system prune"],
    unknown: ["docker run a"],
  },
  { names: "docker-compose", rule: compose, reads: ["docker-compose ps"], writes: ["docker-compose up"] },
  {
    names: "kubectl",
    rule: bySubcommand(
      {
        "get describe logs top explain version api-resources api-versions events": READS,
        "rollout auth": query(/^(status|history|can-i|whoami)\b/),
        "cluster-info": query(/^$/),
        config: bySubcommand({ "view current-context get-contexts": READS }, "", WRITES),
        kustomize: query(/^[^-\s]*$/),
        delete: DESTROYS,
        "apply create patch scale edit": WRITES,
      },
      "-n --namespace --context",
    ),
    reads: ["kubectl -n a get pods"],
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
