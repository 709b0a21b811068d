name: Release

on:
  push:
    branches: [main]

concurrency: release

permissions:
  contents: read

jobs:
  ci:
    uses: ./.github/workflows/ci.yml

  release:
    needs: ci
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: write
      pull-requests: write
      # pnpm trades this job's OIDC token for the right to publish. npm must trust this file by its name.
      id-token: write
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: npx -y pnpm@12.30.1 install --frozen-lockfile
      # Opens a pull request with the new versions while changesets are pending, and publishes once it is merged.
      - uses: changesets/action@v1
        with:
          version: npx -y pnpm@12.30.1 changeset version
          publish: npx -y pnpm@12.30.1 release
        env:
          GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}
