// npm runs a workspace's packages in turn, and announces each by its name alone.

import { join } from "node:path";
import { workspaceMembers } from "@idumb/core";
import { readText } from "./disk.js";

const BANNER = /^> (\S+)@\S* \S+$/;

export class PackageFolders {
  private byName: Map<string | undefined, string> | undefined;

  constructor(private readonly root: string) {}

  /** The folder, from the root, of the package whose script this line announces. */
  announcedIn(line: string): string | undefined {
    const name = BANNER.exec(line)?.[1];
    if (!name) return undefined;

    this.byName ??= new Map([".", ...workspaceMembers(this.root, ".")].map((folder) => [this.nameOf(folder), folder]));
    return this.byName.get(name);
  }

  private nameOf(folder: string): string | undefined {
    try {
      return JSON.parse(readText(join(this.root, folder, "package.json")) ?? "").name;
    } catch {
      return undefined;
    }
  }
}
