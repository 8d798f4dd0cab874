# Drafts a release when a version's tag is pushed. It publishes nothing: a person reads the draft, and does that.
name: Release

on:
  push:
    tags: ['v*']
  # A rehearsal: it tests and builds everything, and drafts nothing.
  workflow_dispatch:

permissions:
  contents: read

jobs:
  tag:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - if: github.event_name == 'push'
        run: npm run release:check -- "$GITHUB_REF_NAME"

  test:
    needs: tag
    uses: ./.github/workflows/test.yml

  build:
    needs: test
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, ubuntu-latest]
    runs-on: ${{ matrix.os }}
    # Most of this is for Apple's notary service.
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - name: Install the npm packages, before any secret is in reach
        run: node scripts/install.mjs
      - if: runner.os == 'Linux'
        name: Build the deb and the AppImage
        run: npm run release:build
      - if: runner.os == 'macOS'
        name: Build the dmg and the npm package
        run: npm run release:build
        # With the first two the app is signed, and with all five notarised. With none it is signed ad hoc.
        env:
          CSC_LINK: ${{ secrets.CSC_LINK }}
          CSC_KEY_PASSWORD: ${{ secrets.CSC_KEY_PASSWORD }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_APP_SPECIFIC_PASSWORD: ${{ secrets.APPLE_APP_SPECIFIC_PASSWORD }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
      - uses: actions/upload-artifact@v4
        with:
          name: assets-${{ runner.os }}
          path: release/assets
          if-no-files-found: error

  draft:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - run: node scripts/install.mjs
      - uses: actions/download-artifact@v4
        with:
          pattern: assets-*
          merge-multiple: true
          path: release/assets
      - run: npm run release:draft -- ${{ github.event_name != 'push' && '--trial' || '' }}
        env:
          GH_TOKEN: ${{ github.token }}
