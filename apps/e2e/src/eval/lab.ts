import { mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import { markInstalled } from "../harness/opencode1/home.js";
import { OpenCode1Server } from "../harness/opencode1/server.js";
import { removeFolder, tempFolder } from "../harness/processes.js";

export const PLUGIN = new URL("./placement-plugin.ts", import.meta.url).href;
/** Variables that would bring in the user's other settings, or lock the server. */
const LEFT_OUT = /^OPENCODE_(CONFIG|PERMISSION|PURE|SERVER_|AUTO_SHARE|EXPERIMENTAL|ENABLE_)/;
const MAX_NAMED = 10;

/** An OpenCode with the user's providers and credentials, and none of their plugins, instructions or history. */
export interface Lab {
  server: OpenCode1Server;
  model: { providerID: string; modelID: string };
  /** The only folder in which the model may write. */
  projects: string;
  close(): Promise<void>;
}

export class UnknownModel extends Error {}

/** Throws UnknownModel before any request is billed. */
export async function openLab(model: string, userEnv: NodeJS.ProcessEnv): Promise<Lab> {
  const folder = tempFolder();
  const projects = join(folder, "projects");
  mkdirSync(projects);
  markInstalled(join(folder, "config/opencode"));
  const apart = {
    OPENCODE_DB: join(folder, "sessions.db"),
    OPENCODE_DISABLE_PROJECT_CONFIG: "1",
    OPENCODE_DISABLE_AUTOUPDATE: "1",
  };
  const config = {
    ...(await providersOf(folder, { ...userEnv, ...apart })),
    model,
    plugin: [PLUGIN],
    share: "disabled",
    snapshot: false,
    lsp: false,
    formatter: false,
    // With no turns kept verbatim, a bare model has the rule only if the summary does.
    compaction: { auto: false, tail_turns: 0 },
    permission: {
      "*": "deny",
      read: "allow",
      edit: { "*": "deny", [`*${basename(folder)}/projects/*`]: "allow" },
      external_directory: "deny",
    },
  };
  const env = {
    ...Object.fromEntries(Object.entries(userEnv).filter(([name]) => !LEFT_OUT.test(name))),
    ...apart,
    // Credentials are in the data folder, which stays. These two hide `~/.config/opencode` and `~/.opencode`.
    XDG_CONFIG_HOME: join(folder, "config"),
    OPENCODE_TEST_HOME: folder,
    OPENCODE_DISABLE_CLAUDE_CODE: "1",
    OPENCODE_DISABLE_EXTERNAL_SKILLS: "1",
    // Provider settings may hold keys, so they are not written to disk.
    OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
  };
  const server = await OpenCode1Server.start(folder, env, () => {});
  const [providerID = "", ...name] = model.split("/");
  const close = (): Promise<void> => server.kill().then(() => removeFolder(folder));
  const lab = { server, model: { providerID, modelID: name.join("/") }, projects, close };
  await requireModel(lab).catch(async (error: unknown) => {
    await close();
    throw error;
  });
  return lab;
}

/** Asked to use a model that it lacks, the host only says "Unexpected server error". */
async function requireModel({ server, projects, model: { providerID, modelID } }: Lab): Promise<void> {
  type Listed = { providers: { id: string; models: object }[] };
  const { providers } = await server.api<Listed>(projects, "GET", "/config/providers");
  const provider = providers.find(({ id }) => id === providerID);
  if (provider && Object.hasOwn(provider.models, modelID)) return;
  const problem = provider
    ? `${providerID} has no model "${modelID}". It has: ${someOf(Object.keys(provider.models))}.`
    : `OpenCode is not set up for a provider "${providerID}". It has: ${someOf(providers.map(({ id }) => id))}.`;
  throw new UnknownModel(`${problem} Only your global config and your credentials count here.`);
}

function someOf(names: string[]): string {
  const rest = names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : "";
  return (names.slice(0, MAX_NAMED).join(", ") || "none") + rest;
}

/** Asks a server, since `opencode debug config` prints stars for keys and headers. */
async function providersOf(folder: string, env: NodeJS.ProcessEnv): Promise<object> {
  const server = await OpenCode1Server.start(
    folder,
    { ...env, OPENCODE_PURE: "1", OPENCODE_SERVER_PASSWORD: undefined },
    () => {},
  );
  try {
    const settings = await server.api<Record<string, unknown>>(folder, "GET", "/config");
    const { provider, enabled_providers, disabled_providers } = settings;
    return { provider, enabled_providers, disabled_providers };
  } finally {
    await server.kill();
  }
}
