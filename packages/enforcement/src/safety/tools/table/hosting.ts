import { BACK_UP_FIRST } from "../sql.js";
import type { Danger, Tool } from "../tool.js";
import { judgeSql } from "./sql-clients.js";

const deletes = (...commands: string[]): Danger => ({
  commands,
  what: "deletes a hosted app, a setting or stored data",
  instead: "Name what should go, and leave the deletion to the user.",
});

const resets = (...commands: string[]): Danger => ({
  commands,
  what: "replaces or empties a database",
  instead: BACK_UP_FIRST,
});

export const HOSTING: Tool[] = [
  {
    names: "heroku",
    valued: "-a --app -r --remote",
    dangers: [resets("pg:reset|pg:backups:restore|pg:copy"), deletes("destroy|*:destroy|*:delete|addons:remove")],
    judge: (invocation) =>
      invocation.after("pg:psql|psql") && judgeSql({ code: "-c --command", files: "-f --file" })(invocation),
    stops: ["heroku pg:reset -a shop", "heroku apps:destroy shop", "heroku pg:psql -c 'DROP TABLE a'"],
    passes: ["heroku restart", "heroku pg:backups:capture"],
  },
  {
    names: "vercel vc netlify netlify-cli ntl",
    dangers: [deletes("rm|remove|*:delete", "project|projects|domains|dns|env|blob rm|remove|del")],
    stops: ["npx vercel remove shop --yes", "vercel env rm KEY production", "npx netlify-cli sites:delete a"],
    passes: ["vercel deploy", "vercel cache purge", "netlify unlink"],
  },
  {
    names: "fly flyctl railway",
    valued: "-a --app",
    harmless: ["ssh|run|console|wireguard"],
    dangers: [deletes("... destroy|delete|rm|remove")],
    judge: (invocation) => invocation.after("... connect") && judgeSql({})(invocation),
    stops: [
      "fly postgres connect -a db <<< 'DROP DATABASE shop'",
      "fly apps destroy shop",
      "flyctl volumes rm vol_1",
      "npx @railway/cli volume delete",
    ],
    passes: ["railway down -y", "fly deploy", "fly apps restart shop", "railway run rm a"],
  },
  {
    names: "firebase firebase-tools",
    dangers: [deletes("*:delete|*:destroy|database:remove")],
    stops: ["firebase firestore:delete --all-collections", "firebase -P prod database:remove /"],
    passes: ["firebase deploy"],
  },
  {
    names: "supabase",
    dangers: [
      resets("db reset"),
      { commands: ["stop"], flags: "--no-backup", what: "deletes the local data", instead: "Leave out --no-backup." },
      deletes("projects|branches|functions delete", "storage rm"),
    ],
    stops: ["npx supabase db reset --linked", "supabase stop --no-backup", "supabase projects delete a"],
    passes: ["supabase db push", "supabase stop", "supabase migration new reset"],
  },
  {
    names: "wrangler",
    rehearsals: "--local",
    dangers: [deletes("... delete")],
    judge: (invocation) =>
      invocation.has("--remote") ? judgeSql({ code: "--command", files: "--file" })(invocation) : undefined,
    stops: ["wrangler r2 bucket delete a", "wrangler d1 execute shop --remote --command 'DROP TABLE a'"],
    passes: ["wrangler delete --dry-run", "wrangler d1 execute shop --local --command 'DROP TABLE a'"],
  },
  {
    names: "turso pscale neon neonctl",
    dangers: [deletes("... destroy|delete"), resets("branches reset")],
    judge: judgeSql({ operands: true }),
    stops: ["turso db destroy shop", "turso db shell shop 'DROP TABLE a'", "pscale database delete shop"],
    passes: ["turso db shell shop 'SELECT 1'"],
  },
];
