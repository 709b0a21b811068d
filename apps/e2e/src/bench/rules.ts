/** One of each kind. None stops the workload, so every call is held to all of them. */
const KINDS: ((n: number) => object)[] = [
  (n) => ({ denyCommands: [`git push --force* origin release${n}`] }),
  (n) => ({ denyCommands: [`tool${n} deploy*`], instead: `tool${n} plan` }),
  (n) => ({ askCommands: [`npm install package${n}`] }),
  (n) => ({ denyCommands: [`git commit -m wip${n}*`], onBranch: ["release/*"] }),
  (n) => ({ denyPaths: [`generated${n}/**`], except: [`pnpm generate${n}`] }),
  (n) => ({ askPaths: [`migrations${n}/*.sql`] }),
  (n) => ({ denyReads: [`*.private${n}`] }),
  (n) => ({ denyContent: [`\\bforbidden${n}\\(`], in: ["src/**/*.ts"] }),
  (n) => ({ require: ["npm test"], before: [`tool${n} release*`] }),
  (n) => ({ denyCommands: [`grep -P pattern${n}`], under: "src" }),
];

/** The files of a project with this many rules. */
export function ruleFiles(count: number): Record<string, string> {
  if (count === 0) return {};

  const anchors = Array.from({ length: count }, (_, n) => ({
    content: `Rule ${n}`,
    rules: [KINDS[n % KINDS.length]?.(n)],
  }));
  return { ".idumb/brain/anchors.json": JSON.stringify({ version: 1, anchors }) };
}
