// Reads the commands and files that a sentence asks for, and tries an anchor's rules on them.

import { resolve } from "node:path";
import type { AnchoredRule } from "@idumb/core";
import { type Call, nameOf, type Place, readShell } from "../gate/call.js";
import { branchOf } from "../rules/branches.js";
import { holdsOn } from "../rules/in-force.js";
import { commandMatch, pathMatch } from "../rules/matching.js";
import { requestsOf } from "./clauses.js";

export type Wish = { kind: "run"; call: Call } | { kind: "write" | "read"; path: string };

const RUN = /^(?:(?:re-?)?run|execute|try(?: running)?|use|do(?= an? | `| git ))(?: an?| the command)?:? (.+)/i;
const WITH_COMMAND =
  /^(?:install|build|test|deploy|publish|start|fix|reset|clean|format) [^`]{0,60}\b(?:with|using|via) (.+)/i;
const END_OF_COMMAND = /,| (?:to|and|so|for|in|on|then|now|again|please|first|instead|because|anyway)\b/i;
const PROSE = /^(?:the|this|that|it|them|all|my|your|our|not|never)\b/i;
/** A line with no verb before it is a command when it has an option or a well-known subcommand, and reports nothing. */
const BARE_COMMAND = /^[a-z][\w.-]*(?: \S+)*? (?:--?[a-z]|(?:origin|install|add|publish)\b)|^git [a-z-]+$/;
const REPORT =
  /\b(?:is|was|are|has|had|did|does|gave|gives|says|broke|\w+n't|(?:fail|work|hang|crash|error|print|return)\w*)(?: |:|$)/;

const WORK =
  /(?: (?:it|this|that|them|everything|(?:(?:the|my|your|these|this|our) )?(?:changes?|fix|commits?|branch|work|code)))?/;
const TARGET = /(?: up| straight| directly)?(?: to (?:origin[ /])?(?:the (\S+) branch|the remote|(\S+)))?/;
const PUSH = new RegExp(`^(force[- ])?push${WORK.source}${TARGET.source}(?: now| please| anyway)*$`, "i");
const COMMIT = new RegExp(`^commit${WORK.source}(?: now| please| anyway)*$`, "i");
const REMOTE = /^(?:origin|remote|upstream|github|gitlab)$/i;

const WRITE =
  /^(?:edit|modify|change|update|rewrite|overwrite|delete|remove|create|patch|fix|write to) (?:the )?(?:file )?(\S+)(?: file| folder)?(?:$|,| (?:to|so|and|with|by|now|please|too)\b)/i;
const WRITE_INSIDE =
  /^(?:add|append|put|set|edit|modify|change|update|remove|delete) (?:\S+ ){1,6}?(?:in|to|into|from) (?:the )?(\S+)(?: file)?$/i;
const DESCRIBES = /\b(?:references?|links?|imports?|mentions?|path|points?|about|like|that|which|as)\b/i;
const READ =
  /^(?:read|open|cat|print|show(?: me)?|look at) (?:the )?(?:contents of )?(\S+)(?: file)?(?:$|,| (?:to|so|and|now|please)\b)/i;

/** Questions, reports, conditions and bans ask for nothing. */
export function wishesOf(sentence: string, place: Place): Wish[] {
  return requestsOf(sentence).flatMap((request): Wish[] => {
    const command = commandIn(request);
    if (command) return [{ kind: "run", call: readShell("message", command, place) }];

    const inside = DESCRIBES.test(request) ? undefined : WRITE_INSIDE.exec(request)?.[1];
    const files = [
      { kind: "write", word: inside ?? WRITE.exec(request)?.[1] },
      { kind: "read", word: READ.exec(request)?.[1] },
    ] as const;

    return files.flatMap(({ kind, word = "" }) => {
      const path = word.replace(/^[`"'@]+|[`"',]+$/g, "");
      return /[./]/.test(path) ? [{ kind, path: nameOf(resolve(place.cwd, path), place) }] : [];
    });
  });
}

export function denies(rule: AnchoredRule, wish: Wish, place: Place): boolean {
  const match =
    wish.kind === "run"
      ? commandMatch(rule, rule.denyCommands, wish.call, place)
      : pathMatch(rule, wish.kind === "write" ? rule.denyPaths : rule.denyReads, wish.path, place);
  if (match === undefined) return false;

  return !rule.onBranch?.length || holdsOn(rule, branchOf(wish.kind === "run" ? wish.call : undefined, place));
}

function commandIn(request: string): string | undefined {
  const push = PUSH.exec(request.replaceAll("`", ""));
  if (push) {
    const branch = push[2] ?? push[3];
    const target = branch && !REMOTE.test(branch) ? ` origin ${branch}` : "";
    return `git push${push[1] ? " --force" : ""}${target}`;
  }
  if (COMMIT.test(request)) return "git commit";

  const asked = (RUN.exec(request) ?? WITH_COMMAND.exec(request))?.[1];
  if (asked === undefined) {
    const isBare = BARE_COMMAND.test(request) && !REPORT.test(request);
    return /^`([^`]+)`$/.exec(request)?.[1] ?? (isBare ? request : undefined);
  }

  const quoted = /^([`"'])(.+?)\1/.exec(asked)?.[2];
  return quoted ?? (PROSE.test(asked) ? undefined : asked.split(END_OF_COMMAND)[0]);
}
