import { options } from "../../../shell/rule.js";
import { MANAGER_FLAGS } from "../../../shell/table/javascript.js";
import type { Invocation } from "../invocation.js";
import type { Launch, Tool } from "../tool.js";

const SCRIPT = /(^|\/)((manage|setup)\.py|artisan|ace|console|rails|rake)$/;

/** A package manager's own subcommands and the project's scripts are not followed: only these programs are. */
const INSTALLED_PROGRAM =
  /^(prisma|drizzle-kit|knex|sequelize(-cli)?|typeorm|mikro-orm|supabase|wrangler|vercel|netlify|firebase|cdk|sst|sls|serverless|lerna|changeset|vsce|dotenv|sqlx)$/;

function launch(args: string[] | undefined, valued = ""): Launch | undefined {
  const command = options(args ?? [], valued, true).operands;
  return command.length > 0 ? { command } : undefined;
}

function interpreted({ args }: Invocation): Launch | undefined {
  const { operands, has } = options(args, "-W -X -d", true);
  if (has("-c -e -r")) return undefined;

  return has("-m") || SCRIPT.test(operands[0] ?? "") ? { command: operands } : undefined;
}

function installed({ args, after }: Invocation): Launch | undefined {
  const rest = after("workspace *") ?? after("run") ?? args;
  const command = options(rest, MANAGER_FLAGS, true).operands.filter((word) => word !== "--");

  const isOwnSubcommand = rest !== args && /^(npm|publish)$/.test(command[0] ?? "") && after("workspace");
  if (isOwnSubcommand) return { command: ["yarn", ...command] };
  return INSTALLED_PROGRAM.test(command[0] ?? "") ? { command } : undefined;
}

/** The launchers that the shell classifier does not take off. */
export const LAUNCHERS: Tool[] = [
  {
    names: "python py php ruby node",
    launches: interpreted,
    stops: ["python3.12 -u src/manage.py flush", "python -m alembic downgrade base", "ruby bin/rails db:drop"],
    passes: ["python cli.py delete 1", "python -m todo delete 1", "python -m pip uninstall a", "node cli.js drop"],
  },
  {
    names: "npm pnpm yarn bun cargo",
    valued: MANAGER_FLAGS,
    launches: installed,
    stops: ["yarn workspace api prisma migrate reset", "bun run prisma migrate reset", "yarn workspace a npm publish"],
    passes: ["pnpm remove prisma", "pnpm run clean", "pnpm store prune"],
  },
  {
    names: "dotenv dotenvx env-cmd doppler op infisical aws-vault mise direnv",
    launches: ({ args, program }) => {
      if (args.includes("--")) return launch(args.slice(args.indexOf("--") + 1));
      return /^(dotenv|env-cmd)$/.test(program) ? launch(args, "-e -f -v -c") : undefined;
    },
    stops: [
      "dotenv -e .env.local -- prisma migrate reset",
      "aws-vault exec prod -- aws s3 rb s3://a",
      "op item delete a",
    ],
    passes: ["doppler run -- npm test", "op run -- todo list delete"],
  },
  {
    names: "railway hatch rye pixi",
    launches: ({ after }) => launch(after("run"), "-s --service -e --environment"),
    stops: ["railway run npx prisma migrate reset"],
    passes: ["hatch run pytest"],
  },
  {
    names: "sail symfony spring microk8s k3s sshpass",
    launches: ({ args }) => launch(args, "-p -f"),
    stops: ["microk8s kubectl delete ns a", "sshpass -p a ssh web 'rm -r /srv/a'"],
    passes: ["sail up -d"],
  },
];
