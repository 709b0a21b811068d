import type { Language } from "./source.js";

/** What a call does with its first argument, or with what it is called on. */
export type CallKind = "removes" | "removesTree" | "writes" | "opens" | "moves" | "copies" | "runs" | "enters";

/** Each pattern matches up to the end of the function's name. One that begins with a dot is a method of the path. */
export const CALLS: Record<Language, Partial<Record<CallKind, RegExp>>> = {
  python: {
    removesTree: /\b(rmtree|remove_tree)(?=\()/g,
    removes:
      /(?<=\bos\.|§\d+\)\.|(?<![\w.]|def ))(remove|unlink|truncate)(?=\()|(?<!\bos)\.unlink(?=\((\)|missing_ok))/g,
    writes: /\.write_(text|bytes)(?=\()/g,
    opens: /(?<![\w.])open(?=\()/g,
    moves: /\b(os\.(rename|replace)|shutil\.move)(?=\()/g,
    copies: /\bshutil\.copy(2|file)?(?=\()/g,
    runs: /(\b(system|popen|Popen|check_call|check_output|getoutput)|(?<=\b(subprocess|sp)\.|§\d+\)\.)(run|call))(?=\()/g,
    enters: /\bchdir(?=\()/g,
  },
  javascript: {
    removesTree:
      /\b(rimraf(\.sync|Sync)?|removeSync|emptyDir(Sync)?|(Deno|fse?)\.remove|rm(Sync)?|rmdir(Sync)?(?=\([^;\n]{0,200}recursive))(?=\()/g,
    removes: /\b(unlink|truncate)(Sync)?(?=\((?!\)))|(?<=\bfile\(§\d+\))\.(delete|unlink)(?=\()/g,
    writes: /\b(write(Text)?File(Sync)?|Bun\.write)(?=\()/g,
    moves: /\brename(Sync)?(?=\()/g,
    copies: /\bcopyFile(Sync)?(?=\()/g,
    runs: /(\b(execSync|execFile(Sync)?|spawn(Sync)?)|(?<=§\d+\)\.|\b(cp|child_process)\.|[^\w.])exec)(?=\()|\$(?=§)/g,
    enters: /\bchdir(?=\()/g,
  },
  perl: {
    removesTree: /(?<!\buse [^;]{0,80})\b(rmtree|remove_tree)\b/g,
    removes: /(?<![$@%\w])(unlink|truncate)\b/g,
    opens: /\bopen\b/g,
    moves: /\brename\b/g,
    runs: /\b(system|exec)\b/g,
    enters: /\bchdir\b/g,
  },
  ruby: {
    removesTree: /\b(rm_rf?|remove_dir|remove_entry(_secure)?|FileUtils\.rmtree)\b|(?<=\))\.rmtree\b/g,
    removes: /\b(File\.(delete|unlink|truncate)|FileUtils\.(rm|rm_f|remove|remove_file))\b/g,
    writes: /\b(File|IO)\.write\b/g,
    opens: /\bFile\.open\b/g,
    moves: /\b(File\.rename|FileUtils\.mv)\b/g,
    runs: /\b(system|exec|spawn)\b/g,
    enters: /\bchdir\b/g,
  },
  php: {
    removes: /\bunlink(?=\()/g,
    writes: /\bfile_put_contents(?=\((?![^;]{0,200}FILE_APPEND))/g,
    opens: /\bfopen(?=\()/g,
    moves: /\brename(?=\()/g,
    runs: /\b(system|exec|shell_exec|passthru)(?=\()/g,
    enters: /\bchdir(?=\()/g,
  },
};
