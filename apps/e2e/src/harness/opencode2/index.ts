import type { Driver, Toast } from "../driver.js";
import { dialect } from "./dialect.js";
import { prepareHome } from "./home.js";
import { BINARY, OpenCode2Server } from "./server.js";
import type { AskedPermission } from "./wire.js";

export const opencode2: Driver = {
  version: 2,
  binary: BINARY,
  // Without this flag the CLI starts a shared background service, which would outlive the test.
  standaloneFlags: ["--standalone"],
  dialect,
  prepareHome,
  prepareProject: () => {},
  nestingConfig: (depth) => ({ experimental: { subagent_depth: depth } }),
  startServer: OpenCode2Server.start,

  // A plugin's server half cannot show a toast here. iDumb sends this event to its TUI half.
  toastIn: ({ type, properties }) => (type === "rpc.idumb.toast" ? (properties as unknown as Toast) : undefined),

  permissionIn({ type, properties }) {
    if (type !== "permission.asked") return undefined;

    const { id, sessionID, action, resources, metadata = {} } = properties as unknown as AskedPermission;
    return { id, sessionID, permission: action, patterns: resources, metadata };
  },
};
