import { type Solid, type TuiApi, tui } from "@idumb/plugin";

/** The host maps the plain names only for files with no colon in their path, and git and tarball installs have one. */
function hostModule(name: string): Promise<Partial<Solid>> {
  return import(`opentui:runtime-module:${encodeURIComponent(name)}`).catch(() => import(name));
}

export default {
  id: "idumb",
  async tui(api: TuiApi): Promise<void> {
    const [signals, elements] = await Promise.all([hostModule("solid-js"), hostModule("@opentui/solid")]);
    tui(api, { ...signals, ...elements } as Solid);
  },
};
