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
  # Older ones give every schema its own copy of each method, which cost the host up to 90 MB at its start.
  # The host would drop this version's limits from a tool's arguments, so iDumb sends each tool's JSON Schema itself.
  zod: 4.6.7
  jsonc-parser: 3.3.1
