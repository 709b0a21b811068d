import { mergeConfig } from "vitest/config";
import { fromSource } from "./vitest.js";

/** The tests that Windows can run. The others need a POSIX shell, signals, file modes or symbolic links. */
const PORTABLE = [
  "anchors/src/{block,changes,words/*}",
  "core/src/{front-matter,text,process/launcher,settings/parse}",
  "enforcement/src/{shell/**/*,gate/systems,contradiction/*}",
  "plugin/src/{shared/shell,tui/**/*}",
  "styles/src/compliance/*",
  "workflow/src/{languages,todo/todo}",
];

export default mergeConfig(fromSource, {
  test: { include: PORTABLE.map((files) => `packages/${files}.test.ts`), maxWorkers: 2 },
});
