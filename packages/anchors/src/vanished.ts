import { type Anchor, digest, type Workspace } from "@idumb/core";

/**
 * The anchors that the project's file held before it vanished, as with `git stash -u`, less those that the user has
 * removed since. None once the file is back, unless it was iDumb that began it anew.
 */
export async function vanishedAnchors(workspace: Workspace): Promise<Anchor[]> {
  const { vanishedAnchors: left } = await workspace.state.read();
  if (left && left.file === (await describeFile(workspace))) return left.anchors;

  return (await workspace.anchors.vanished?.())?.anchors ?? [];
}

/** Records which of them are left, where a host in another process sees it. Call it after any change to the file. */
export async function leaveVanished(workspace: Workspace, anchors: Anchor[]): Promise<void> {
  const file = await describeFile(workspace);

  await workspace.state.update((state) => ({ ...state, vanishedAnchors: { file, anchors } }));
}

/** Once the file is back, what was removed in its absence must not be missing when it next vanishes. */
export async function forgetVanished(workspace: Workspace): Promise<void> {
  const file = await describeFile(workspace);

  await workspace.state.update((state) => {
    const { vanishedAnchors: left, ...rest } = state;
    return left && left.file !== file ? rest : state;
  });
}

async function describeFile({ anchors }: Workspace): Promise<string> {
  const lastContent = await anchors.vanished?.();
  const content = lastContent ?? (await anchors.read());

  return `${lastContent ? "gone" : "present"} ${digest(JSON.stringify(content))}`;
}
