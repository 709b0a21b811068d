import { bundleFolder } from "./bundle.js";

/** Builds before the workers start, so that they inherit the bundle's path. */
export function setup(): void {
  bundleFolder();
}
