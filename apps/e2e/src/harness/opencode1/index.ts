import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Driver, PermissionRequest, Toast } from "../driver.js";
import { dialect } from "./dialect.js";
import { markInstalled, prepareHome } from "./home.js";
import { BINARY, OpenCode1Server } from "./server.js";

export const opencode1: Driver = {
  version: 1,
  binary: BINARY,
  standaloneFlags: [],
  dialect,
  prepareHome,

  /** Spares the host its start-up install, which would wait for a registry. */
  prepareProject(root) {
    const folder = join(root, ".opencode");
    if (existsSync(folder)) markInstalled(folder);
  },

  nestingConfig: (depth) => ({ subagent_depth: depth }),
  startServer: OpenCode1Server.start,

  toastIn: ({ type, properties }) => (type === "tui.toast.show" ? (properties as unknown as Toast) : undefined),
  permissionIn: ({ type, properties }) =>
    type === "permission.asked" ? (properties as unknown as PermissionRequest) : undefined,
};
