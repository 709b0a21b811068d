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
  "@opencode/cli": true
  msgpackr-extract: false
catalog:
  # Its schemas share their methods, where the host's own 4.1 makes 20,000 closures for them.
  # The host would drop this version's limits from a tool's arguments, so iDumb sends each tool's JSON Schema itself.
  zod: 4.6.7
  jsonc-parser: 3.3.1
