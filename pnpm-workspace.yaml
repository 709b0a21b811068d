packages:
  - packages/*
  - apps/*
verifyDepsBeforeRun: install
shellEmulator: true
updateNotifier: false
allowBuilds:
  esbuild: true
  pnpm: true
  opencode-ai: true
  msgpackr-extract: false
catalog:
  # The host's own version. A later zod drops limits from the tool schemas that the model sees.
  zod: 4.1.8
  jsonc-parser: 3.3.1
