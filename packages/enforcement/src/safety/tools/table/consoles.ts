import { usesDisposableDatabase } from "../disposable.js";
import type { Invocation } from "../invocation.js";
import { BACK_UP_FIRST } from "../sql.js";
import type { Harm, Tool } from "../tool.js";
import { judgeSql } from "./sql-clients.js";

/** A call on a whole model, with no filter before it, in Active Record, Django and Eloquent. */
const DELETES_ALL =
  /\b[A-Z]\w{0,60}(\.all|\.unscoped)?\.(delete|destroy)_all\b|\.objects\.all\(\)\.delete\(|::truncate\(|::query\(\)->delete\(/;

function judgeConsole(invocation: Invocation): Harm | undefined {
  const { after, input } = invocation;
  if (after("dbshell|dbconsole|db")) return judgeSql({ operands: true })(invocation);

  const code = after("runner|r|console|c|shell|shell_plus|tinker");
  if (!code || invocation.has("--sandbox")) return undefined;

  const deletesAll = DELETES_ALL.test([...code, input()].join("\n"));
  return deletesAll ? { what: "deletes every row of a table", instead: BACK_UP_FIRST } : undefined;
}

export const CONSOLES: Tool[] = [
  {
    names: "rails manage.py django-admin artisan",
    isDisposable: usesDisposableDatabase,
    judge: judgeConsole,
    stops: [
      "bin/rails runner 'User.delete_all'",
      "python manage.py shell -c 'User.objects.all().delete()'",
      "python manage.py dbshell <<< 'DROP TABLE a'",
      "php artisan tinker --execute='User::truncate()'",
    ],
    passes: [
      "rails runner 'User.where(id: 1).delete_all'",
      "rails console --sandbox <<< User.delete_all",
      "python manage.py shell -c 'print(User.objects.all())'",
    ],
  },
];
