import { assign, exportVariable, unexportVariable } from "./environment.js";
import { options } from "./rule.js";
import { enter, type Scope, type Trace } from "./scope.js";
import { unseen } from "./text.js";

function changeFolder(name: string, args: string[], scope: Scope): void {
  const [folder] = options(args).operands;
  const previous = scope.cwd;
  const fallback = name === "cd" && (folder === undefined || folder === "-");
  const destination = fallback ? scope.variables.get(folder ? "OLDPWD" : "HOME") : folder;
  if (name === "popd") scope.cwd = scope.stack.pop();
  else scope.cwd = destination === undefined ? undefined : enter(destination, scope);
  scope.isCwdAssumed = true;
  if (name === "pushd") scope.stack.push(previous);
  scope.variables.set("OLDPWD", previous ?? unseen("$OLDPWD"));
}

/** Applies what a builtin does to the shell's own folder and variables. */
export function applyBuiltin(name: string, args: string[], scope: Scope, trace: Trace): void {
  const forget = (variable: string): void => assign(variable, unseen(`$${variable}`), scope, trace);
  if (/^(cd|pushd|popd)$/.test(name)) changeFolder(name, args, scope);
  else if (name === "chdir") changeFolder("cd", args, scope);
  else if (name === "shopt" && args.includes("globstar")) scope.hasGlobstar = args.includes("-s");
  else if (name === "shopt" && args.includes("dotglob")) scope.hasDotglob = args.includes("-s");
  else if (/^(read|mapfile|readarray|getopts|unset)$/.test(name)) {
    for (const variable of options(args, "-p -d -n -t -u").operands) {
      if (name === "unset") scope.variables.delete(variable);
      else forget(variable);
      if (name === "unset") unexportVariable(variable, scope);
    }
  } else if (name === "printf") options(args, "-v", true).values("-v").forEach(forget);
  else if (name === "shift" || name === "set") for (let i = 1; i <= 9; i++) scope.variables.delete(String(i));
  else if (/^(export|declare|typeset|local|readonly)$/.test(name)) {
    const { operands, has } = options(args);
    for (const operand of operands) {
      const [, variable, appends, value = ""] = /^(\w+)(\+?)=(.*)$/s.exec(operand) ?? [];
      if (variable && (appends || has("-n -i -l -u -a -A"))) forget(variable);
      else if (variable) assign(variable, value, scope, trace);

      const known = scope.variables.get(variable ?? operand);
      if (known !== undefined && (name === "export" || has("-x"))) exportVariable(variable ?? operand, known, scope);
    }
  }
}
