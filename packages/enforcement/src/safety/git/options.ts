// Declarations that several files need, in the form that `readArguments` takes.

export const COMMIT_OPTIONS = `n|no-verify no-verbose a|all p|patch interactive dry-run m|message= F|file= C|reuse-message=
  c|reedit-message= t|template= author= date= fixup= squash= trailer= cleanup= S|gpg-sign? u|untracked-files?`;

export const PUSH_OPTIONS = `f|force force-with-lease? force-if-includes d|delete mirror prune n|dry-run no-verify
  o|push-option= repo= receive-pack= exec=`;
