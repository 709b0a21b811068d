import type { Redirection } from "unbash";
import { expandWord } from "../expand.js";
import { isHarmlessSink } from "../rule.js";
import type { Scope, Trace } from "../scope.js";
import type { Rehearsal } from "./world.js";

interface Redirected {
  redirects: readonly Redirection[];
  /** It is known to print nothing. */
  isSilent: boolean;
  /** The text of its here-document or here-string. */
  input: string | undefined;
  run(): void;
}

/** Runs a command with its input and output led where its redirections say, and tells the world of the files. */
export function withStreams(command: Redirected, scope: Scope, trace: Trace, { world, outputs }: Rehearsal): void {
  const { piped, listener } = scope;
  const at = { ...scope };
  let file: string | undefined;

  if (command.input !== undefined) scope.piped = command.input;

  for (const node of command.redirects) {
    if (node.type !== "Redirect" || !node.target) continue;

    const [word = ""] = expandWord(node.target, scope, trace);
    const [part] = node.target.parts ?? [];
    const isProcess = part?.type === "ProcessSubstitution";

    if (node.operator === "<") {
      if (!node.descriptor) scope.piped = isProcess ? outputs.get(part) : world.read(word, at);
      continue;
    }
    if (node.operator.startsWith("<")) continue;

    const appends = node.operator.endsWith(">>");
    const isOutput = !node.descriptor || (node.descriptor.type === "FileDescriptor" && node.descriptor.value === 1);
    const isFile = !isProcess && !isHarmlessSink(word) && !(node.operator === ">&" && /^(\d+-?|-)$/.test(word));

    if (isFile) world.redirect({ word, at, appends, isEmpty: command.isSilent });
    if (isOutput) {
      file = isFile && !appends ? word : undefined;
      scope.listener = file === undefined ? undefined : { text: "" };
    }
  }

  command.run();
  if (file !== undefined) world.fill(file, at, scope.listener?.text);

  scope.piped = piped;
  scope.listener = listener;
}
