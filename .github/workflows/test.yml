name: Test

on:
  # A tag's tests are run by the release, which calls this.
  push:
    branches: ['**']
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, ubuntu-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 75
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v2
      - if: runner.os == 'Linux'
        name: Allow the tests' sandbox
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - if: runner.os == 'Linux'
        name: Allow the tests' debuggers to attach
        run: sudo sysctl kernel.yama.ptrace_scope=0
      - if: runner.os == 'Linux'
        name: Fetch Chromium's headless shell, for which Ubuntu has no deb
        run: |
          node scripts/install.mjs
          npx playwright install --only-shell chromium
          sudo ln -s ~/.cache/ms-playwright/chromium_headless_shell-*/*/chrome-headless-shell /usr/local/bin/
      - if: runner.os == 'macOS'
        run: brew install prometheus
      - if: runner.os == 'macOS'
        name: Let lldb attach without a password
        run: sudo DevToolsSecurity -enable
      - if: runner.os == 'Linux'
        run: npm run lint:workflows
      - if: runner.os == 'Linux'
        name: Install gdb, without which the self-test would skip a step
        run: sudo apt-get update && sudo apt-get install --yes gdb
      - name: Self-test
        run: |
          npm run build
          dist/node/honk.js doctor --self-test
      # The suites' results are wanted even when the self-test has failed.
      - if: ${{ !cancelled() }}
        run: .ci/run
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: screens-${{ runner.os }}
          path: test-results
