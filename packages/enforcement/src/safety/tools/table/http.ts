import { isLoopback } from "../disposable.js";
import { type Invocation, operandTexts } from "../invocation.js";
import type { Danger, Tool } from "../tool.js";

const isDelete = (method = ""): boolean => method.toUpperCase() === "DELETE";

/** GraphQL deletes through a POST. */
export function sendsDeletingMutation({ args }: Invocation): boolean {
  return args.some((arg) => /\bmutation\b[^{]{0,200}\{(\s|\\n){0,40}\w{0,40}(delete|destroy)/i.test(arg));
}

function staysOnThisMachine(invocation: Invocation): boolean {
  const { operands, values, has, isRemote, program } = invocation;
  const words = operands.filter(({ text }) => !isDelete(text));

  // Any other operand is an unlisted option's value or, for HTTPie, a header or a field after the one address.
  const isAddress = (text: string): boolean => /^(\w+:\/\/|localhost\b|127\.|:[\d/])/.test(text);
  const likely = words.filter(({ text, mayBeValue }) => !mayBeValue || isAddress(text));
  const found = [...values("--url"), ...(likely.length > 0 ? likely : words).map(({ text }) => text)];
  const addresses = /^(curl|wget)$/.test(program) ? found : found.slice(0, 1);

  return !isRemote && (has("--unix-socket") || addresses.every(isLoopback));
}

const deletes = (when: (invocation: Invocation) => boolean): Danger => ({
  when,
  what: "sends a request that deletes something, to a server that is not known to be on this machine",
  instead: "Send it to a server on localhost, or show the resource with a GET.",
});

export const HTTP: Tool[] = [
  {
    names: "curl",
    valued: `-X --request -H --header -d --data --data-raw --data-binary --json -F -u --user -o --output -w --write-out
      -A -b -c -D -e -m -x --proxy -T`,
    isDisposable: staysOnThisMachine,
    dangers: [
      deletes(({ values }) => values("-X --request").some(isDelete)),
      deletes((invocation) => operandTexts(invocation).some((url) => url.includes("/_delete_by_query"))),
      deletes(sendsDeletingMutation),
    ],
    stops: [
      "curl -sX DELETE https://api.example.com/users/1",
      "curl example.com/a --request delete -H 'Origin: http://localhost'",
      'curl -XDELETE "$API/users/1"',
      "curl -X DELETE http://localhost.example.com/a",
      "curl -X DELETE http://localhost:1@example.com/a",
      'curl https://example.com/graphql -d \'{"query":"mutation { volumeDelete(id: 1) }"}\'',
    ],
    passes: [
      "curl -X DELETE localhost:3000/users/1 -H 'Authorization: a' --max-time 5",
      'curl -X DELETE -s "http://127.0.0.1:$PORT/a"',
      "API=http://[::1]:3000; curl -X DELETE $API/a",
      "curl -X POST https://example.com/a -d DELETE",
    ],
  },
  {
    names: "Invoke-RestMethod Invoke-WebRequest invoke-restmethod invoke-webrequest irm iwr",
    isDisposable: ({ args, isRemote }) => !isRemote && args.some((arg) => arg.includes("://") && isLoopback(arg)),
    dangers: [deletes(({ args }) => args.some((arg, at) => /^-method$/i.test(arg) && isDelete(args[at + 1])))],
    stops: ["Invoke-RestMethod -Method Delete -Uri https://example.com/a"],
    passes: ["irm http://localhost:3000/a -Method DELETE"],
  },
  {
    names: "wget",
    valued: "--method --header -O -o",
    isDisposable: staysOnThisMachine,
    dangers: [deletes(({ values }) => values("--method").some(isDelete))],
    stops: ["wget --method=DELETE https://example.com/a"],
    passes: ["wget --method DELETE http://localhost/a", "wget https://example.com/delete"],
  },
  {
    names: "http https xh xhs curlie",
    valued: "-a --auth -A --auth-type --session -o",
    rehearsals: "--offline",
    isDisposable: staysOnThisMachine,
    dangers: [deletes(({ after }) => after("DELETE|delete") !== undefined)],
    stops: ["http -a me:pw DELETE example.com/a", "xh delete https://example.com/a"],
    passes: ["http DELETE :3000/a Authorization:b", "http --offline DELETE example.com/a", "http example.com a=DELETE"],
  },
];
