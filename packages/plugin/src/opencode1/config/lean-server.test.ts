import { expect, test } from "vitest";
import { registerLeanServer } from "./lean-server.js";

const lean = { command: ["lake", "serve"], extensions: [".lean"] };

function registered(lsp) {
  const config = { lsp: structuredClone(lsp) };
  registerLeanServer(config);
  registerLeanServer(config);
  return config.lsp;
}

test("with no setting, Lean's is the only server turned on", () => {
  const servers = registered(undefined);
  expect(servers.typescript).toEqual({ disabled: true });
  expect(Object.values(servers).filter((server) => !server.disabled)).toEqual([lean]);
});

test("keeps the servers that the user turned on", () => {
  expect(registered(true)).toEqual({ lean });
  expect(registered({ rust: { disabled: true } })).toEqual({ rust: { disabled: true }, lean });
});

test.each([false, { lean: { disabled: true } }, { mine: { command: ["x"], extensions: [".lean"] } }])(
  "leaves %j alone",
  (lsp) => expect(registered(lsp)).toEqual(lsp),
);
