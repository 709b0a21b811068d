const LOADED = Symbol.for("idumb.loaded");

/**
 * Whether this is the first copy of iDumb to ask for this project. OpenCode 1 starts every copy that its configs list,
 * such as a global and a shared one, and gives them all the same `input` object. OpenCode 2 starts only the first.
 */
export function isFirstCopy(input: object): boolean {
  if (LOADED in input) return false;

  Object.defineProperty(input, LOADED, { value: true });
  return true;
}
