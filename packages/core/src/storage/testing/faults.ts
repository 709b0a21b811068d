import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";

type Methods = Record<string, (...args: unknown[]) => unknown>;

/** Calls `before` ahead of each filesystem call that changes something. If it throws, that call fails. */
export async function interceptWrites(before: (call: string, args: unknown[]) => void): Promise<() => void> {
  const handle = await fs.promises.open(process.execPath);
  await handle.close();
  const targets: [object, string[]][] = [
    [fs, ["renameSync"]],
    [fs.promises, ["mkdir", "open", "rename", "rm", "rmdir", "unlink", "writeFile"]],
    [Object.getPrototypeOf(handle), ["writeFile", "appendFile"]],
  ];
  const restores = targets.flatMap(([target, names]) =>
    names.map((name) => {
      const methods = target as Methods;
      const original = methods[name] as Methods[string];
      function wrapped(this: unknown, ...args: unknown[]): unknown {
        before(name, args);
        return original.apply(this, args);
      }
      methods[name] = name.endsWith("Sync")
        ? wrapped
        : async function (this: unknown, ...args: unknown[]) {
            return wrapped.apply(this, args);
          };
      return () => {
        methods[name] = original;
      };
    }),
  );
  syncBuiltinESMExports();
  return () => {
    for (const restore of restores) restore();
    syncBuiltinESMExports();
  };
}

export function systemError(code: string): Error {
  return Object.assign(new Error(code), { code });
}
