import { usesDisposableDatabase } from "../disposable.js";
import { type Invocation, operandTexts } from "../invocation.js";
import { BACK_UP_FIRST } from "../sql.js";
import type { Danger, Tool } from "../tool.js";
import { judgeSql } from "./sql-clients.js";

const resets = (...commands: string[]): Danger => ({
  commands,
  what: "drops or resets a database, and its data with it",
  instead: "Write a forward migration, or use the test database.",
});

/** Taking back one migration is routine. Taking back all of them is a reset by another name. */
const revertsAll = (...commands: string[]): Danger => ({
  commands,
  what: "takes back every migration, which drops the tables with their data",
  instead: "Take back one migration at a time, or write a forward one.",
});

const acceptsLoss = (flags: string, ...commands: string[]): Danger => ({
  commands,
  flags,
  what: "changes a database's schema even where that loses data",
  instead: "Run it without that option, and read what would be lost.",
});

/** Whether a script's name joins a word for a database with a word for emptying it, as `db:reset` does. */
function namesReset(script: string): boolean {
  const words = script.split(/[-_:]/);
  const has = (pattern: RegExp): boolean => words.some((word) => pattern.test(word));

  return has(/^(db|database|prisma)$/) && has(/^(reset|drop|wipe|nuke|destroy|fresh)$/) && !has(/^(tests?|e2e|ci)$/);
}

function runsResetScript(invocation: Invocation): boolean {
  const [first = "", second = ""] = operandTexts(invocation);
  return namesReset(/^run(-script)?$/.test(first) ? second : first);
}

const TOOLS: Tool[] = [
  {
    names: "prisma",
    dangers: [
      resets("migrate reset"),
      { ...resets("db push"), flags: "--force-reset" },
      acceptsLoss("--accept-data-loss", "db push"),
    ],
    judge: (invocation) => invocation.after("db execute") && judgeSql({ files: "--file" })(invocation),
    stops: [
      "npx prisma@6 migrate reset --force",
      "pnpm --filter api prisma db push --force-reset",
      "bunx prisma db push --accept-data-loss",
      "yarn prisma db execute --file drop.sql",
    ],
    passes: [
      "npx prisma migrate dev --name reset",
      "npx prisma db push",
      "prisma migrate reset --help",
      "DATABASE_URL=file:/tmp/a.db prisma migrate reset",
    ],
  },
  {
    names: "npm pnpm yarn bun make just task",
    valued: "-C --dir --prefix --cwd -F --filter --workspace -f",
    rehearsals: "-n --dry",
    dangers: [
      {
        when: runsResetScript,
        what: "runs a script whose name says that it resets a database",
        instead: BACK_UP_FIRST,
      },
    ],
    stops: ["npm run db:reset", "pnpm --filter api db:drop", "make reset-db"],
    passes: ["npm run test:db:reset", "npm run db:migrate", "pnpm reset", "make -n db-reset", "npm i db-reset"],
  },
  {
    names: "drizzle-kit",
    dangers: [acceptsLoss("--force", "push|push:*")],
    stops: ["pnpm dlx drizzle-kit push --force"],
    passes: ["drizzle-kit push", "drizzle-kit drop"],
  },
  {
    names: "rails rake",
    dangers: [
      resets("... db:drop|db:drop:*|db:reset|db:reset:*|db:purge|db:purge:*|db:migrate:reset|db:truncate_all"),
      resets("... db:schema:load|db:structure:load|db:seed:replant"),
      { ...revertsAll("... db:migrate"), when: ({ args }) => args.includes("VERSION=0") },
    ],
    rehearsals: "-T --tasks -D --describe -n",
    stops: ["bin/rails db:drop", "bundle exec rake db:create db:schema:load", "rails db:migrate VERSION=0"],
    passes: [
      "bin/rails db:migrate",
      "rails db:rollback",
      "RAILS_ENV=test bin/rails db:reset",
      "rake db:drop RAILS_ENV=test",
      "rails destroy model User",
      "rake -T db:drop",
    ],
  },
  {
    names: "manage.py django-admin django",
    rehearsals: "--plan",
    dangers: [
      resets("flush|reset_db|reset_schema"),
      { commands: ["migrate * zero"], what: "drops an app's tables with their data", instead: BACK_UP_FIRST },
    ],
    stops: ["./manage.py flush --noinput", "uv run python manage.py migrate shop zero", "python3 -m django flush"],
    passes: ["python manage.py migrate", "python manage.py sqlflush", "python manage.py migrate a zero --plan"],
  },
  {
    names: "alembic flask",
    rehearsals: "--sql",
    dangers: [revertsAll("downgrade base", "db downgrade base")],
    stops: ["poetry run alembic -c a.ini downgrade base", "flask db downgrade base"],
    passes: ["alembic upgrade head", "alembic downgrade -1", "alembic downgrade base --sql"],
  },
  {
    names: "artisan ace",
    dangers: [
      resets("db:wipe|db:truncate|migrate:fresh|migration:fresh"),
      revertsAll("migrate:reset|migrate:refresh|migration:reset|migration:refresh"),
    ],
    stops: ["php artisan migrate:fresh --seed", "./vendor/bin/sail artisan db:wipe", "node ace migration:reset"],
    passes: ["php artisan migrate", "php artisan cache:clear", "php artisan migrate:fresh --env=testing"],
  },
  {
    names: "console doctrine",
    rehearsals: "--dump-sql",
    dangers: [
      // Without --force, these only say what they would do.
      { ...resets("doctrine:database:drop|doctrine:schema:drop|orm:schema-tool:drop|d:d:d"), flags: "-f --force" },
      revertsAll("doctrine:migrations:migrate|d:m:m first|0"),
      { ...resets("doctrine:fixtures:load"), unless: "--append" },
    ],
    stops: [
      "bin/console doctrine:migrations:migrate first",
      "php bin/console doctrine:database:drop --force",
      "symfony console doctrine:fixtures:load -n",
    ],
    passes: [
      "bin/console doctrine:schema:drop",
      "bin/console doctrine:migrations:migrate",
      "bin/console doctrine:fixtures:load --append",
    ],
  },
  {
    names: "sequelize sequelize-cli knex typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm payload",
    rehearsals: "--dump",
    dangers: [
      resets("db:drop|schema:drop|schema:fresh|migration:fresh|migrate:fresh|migrate:reset|db:seed:undo:all"),
      revertsAll("db:migrate:undo:all"),
      { ...revertsAll("migrate:rollback"), flags: "--all" },
    ],
    stops: ["npx sequelize-cli db:drop", "npx typeorm -d a.ts schema:drop", "knex migrate:rollback --all"],
    passes: ["knex migrate:rollback", "sequelize db:migrate", "NODE_ENV=test sequelize db:drop"],
  },
  {
    names: "mix",
    dangers: [resets("ecto.drop|ecto.reset", "do ... ecto.drop*"), { ...revertsAll("ecto.rollback"), flags: "--all" }],
    stops: ["mix ecto.reset", "mix do ecto.drop, ecto.create"],
    passes: ["mix ecto.migrate", "MIX_ENV=test mix ecto.reset"],
  },
  {
    names: "dotnet dotnet-ef",
    dangers: [resets("ef database drop", "database drop"), revertsAll("ef database update 0", "database update 0")],
    stops: ["dotnet ef database drop -f", "dotnet ef database update 0"],
    passes: ["dotnet ef database update", "dotnet ef migrations remove"],
  },
  {
    names: "flyway",
    dangers: [resets("... clean")],
    stops: ["flyway -url=jdbc:postgresql://db/shop clean migrate"],
    passes: ["flyway migrate"],
  },
  {
    names: "mvn mvnw gradle gradlew",
    dangers: [resets("... flyway:clean|*flywayClean|liquibase:dropAll")],
    stops: ["./mvnw flyway:clean", "./gradlew flywayClean"],
    passes: ["mvn clean flyway:migrate"],
  },
  {
    names: "liquibase dbmate diesel sqlx atlas sea-orm-cli",
    dangers: [resets("drop|dropAll|drop-all", "database|db drop|reset", "schema clean", "migrate fresh|reset|refresh")],
    stops: ["liquibase drop-all", "dbmate drop", "diesel database reset", "cargo sqlx db drop", "atlas schema clean"],
    passes: ["liquibase update", "dbmate up", "sqlx migrate run"],
  },
  {
    names: "migrate goose",
    dangers: [
      resets("drop"),
      revertsAll("... reset", "... down-to 0"),
      { ...revertsAll("down"), when: ({ program, args }) => program === "migrate" && !/^\d+$/.test(args.at(-1) ?? "") },
    ],
    stops: ["migrate -path db -database $URL drop -f", "migrate -path db down -all", "goose postgres $URL reset"],
    passes: ["migrate -path db down 1", "goose down", "goose create reset sql"],
  },
  {
    names: "wp drush",
    dangers: [resets("db drop|reset|clean", "site empty", "sql-drop|sql:drop")],
    stops: ["wp db reset --yes", "drush sql:drop"],
    passes: ["wp cache flush", "wp plugin delete a"],
  },
];

export const MIGRATIONS: Tool[] = TOOLS.map((tool) => ({ ...tool, isDisposable: usesDisposableDatabase }));
