import { type Solid, setupTui, type TuiApi, tui } from "@idumb/plugin";

/** The host maps the plain names only for files with no colon in their path, and git and tarball installs have one. */
function hostModule(name: string): Promise<Partial<Solid>> {
  return import(`opentui:runtime-module:${encodeURIComponent(name)}`).catch(() => import(name));
}

async function loadSolid(): Promise<Solid> {
  const [signals, elements] = await Promise.all([hostModule("solid-js"), hostModule("@opentui/solid")]);

  return { ...signals, ...elements } as Solid;
}

/** OpenCode 1 calls only `tui`, and OpenCode 2 only `setup`. */
export default {
  id: "idumb",
  tui: async (api: TuiApi): Promise<void> => tui(api, await loadSolid()),
  setup: async (context: object): Promise<() => void> => setupTui(context, await loadSolid()),
};
