import { cargoTest } from "./cargo-test.js";
import { goTest } from "./go-test.js";
import { jest } from "./jest.js";
import { nodeSpec, nodeTap } from "./node-test.js";
import { pytest } from "./pytest.js";
import { mypy, ruff } from "./python-lint.js";
import type { ReaderKind } from "./reader.js";
import { biome, eslint } from "./script-lint.js";
import { vitest } from "./vitest.js";

/** Test runners come first, since a failing test may print what looks like a linter's message. */
export const READERS: ReaderKind[] = [
  pytest,
  cargoTest,
  vitest,
  jest,
  nodeTap,
  nodeSpec,
  goTest,
  biome,
  eslint,
  ruff,
  mypy,
];
