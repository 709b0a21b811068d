import type { Danger, Tool } from "../tool.js";

const DELETES_VOLUMES = "deletes volumes with the data in them";
const COMPOSE_VALUED = "-f --file -p --project-name --profile --env-file --project-directory";

const composeDown = (command: string): Danger => ({
  commands: [command],
  flags: "-v --volumes",
  what: DELETES_VOLUMES,
  instead: "Leave out -v and --volumes, which keeps the data.",
});

const LISTS_ALL = /^(\$\(|`)\w+ (ps|container ls)( -[aq]+| --all| --quiet)+[)`]$/;

export const CONTAINERS: Tool[] = [
  {
    names: "docker podman nerdctl finch",
    valued: "-H --host -c --context --config -l --log-level --filter",
    dangers: [
      { commands: ["volume rm|remove|prune"], what: DELETES_VOLUMES, instead: "Use a volume with a new name." },
      { commands: ["system prune"], flags: "--volumes", what: DELETES_VOLUMES, instead: "Prune only the build cache." },
      {
        commands: ["system|container prune"],
        when: ({ values }) => !values("--filter").some((filter) => filter.startsWith("label=")),
        what: "removes stopped containers of every project, with the files written in them",
        instead: "Remove this project's containers by name, or prune only images or the build cache.",
      },
      { commands: ["system|machine reset", "machine rm"], what: "removes every container, image and volume" },
      composeDown("compose down|rm"),
      composeDown("rm"),
      composeDown("container rm|remove"),
      {
        commands: ["rm", "container rm|remove"],
        when: ({ args, has }) => has("-a --all") || args.some((arg) => LISTS_ALL.test(arg)),
        what: "removes the containers of every project, with the files written in them",
        instead: "Remove this project's containers by name.",
      },
      { commands: ["swarm leave"], flags: "-f --force", what: "may dissolve a swarm, with its services and secrets" },
      {
        commands: ["secret|config|stack|service rm|remove", "stack down"],
        what: "removes a secret or a deployed service",
      },
    ],
    stops: [
      "docker container rm -f `docker container ls -a -q`",
      "docker --context prod volume rm data",
      "docker volume ls -q | xargs docker volume rm",
      "docker system prune -af --volumes",
      "docker compose -f a.yml down --remove-orphans -v",
      "docker rm -fv db",
      "docker rm -f $(docker ps -aq)",
      "podman system reset",
      "docker stack down shop",
    ],
    passes: [
      "docker container prune -f --filter label=e2e",
      "docker rm -f web",
      "docker rm $(docker ps -aq --filter name=web)",
      "docker rmi app",
      "docker image prune -f",
      "docker builder prune -af",
      "docker compose down --rmi local",
      "docker compose down --volumes=false",
      "docker compose --dry-run down -v",
      "docker compose run --rm -v a:/a web ls",
      "docker volume prune --help",
    ],
  },
  {
    names: "docker-compose podman-compose sail",
    valued: COMPOSE_VALUED,
    dangers: [composeDown("down|rm")],
    stops: ["docker-compose -p a down --volumes"],
    passes: ["docker-compose down", "docker-compose rm -f"],
  },
];
