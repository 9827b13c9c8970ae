# A push to main publishes the playground on GitHub Pages, and a release gets its binaries.
name: Publish

on:
  push:
    branches: [main]
  release:
    types: [published]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  site:
    if: github.event_name != 'release'
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      contents: read
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup update stable && rustup default stable
      - run: web/build
      - uses: actions/upload-pages-artifact@v4
        with:
          path: target/web/site
      - id: deployment
        uses: actions/deploy-pages@v4

  binary:
    if: github.event_name == 'release'
    permissions:
      contents: write
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { runner: macos-latest, target: aarch64-apple-darwin }
          - { runner: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      TAG: ${{ github.event.release.tag_name }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable && rustup default stable
      - run: cargo install --locked --path . --target "$TARGET" --root built
      # A binary that gives a wrong answer on its own system is not attached.
      - run: built/bin/wend test puzzles
      - name: Attach it to the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          name=wend-$TAG-$TARGET
          mkdir "$name"
          cp -R built/bin/* LICENSE README.md docs puzzles "$name"
          if [ "$RUNNER_OS" = Windows ]; then
            archive=$name.zip
            7z a "$archive" "$name"
          else
            archive=$name.tar.gz
            tar -czf "$archive" "$name"
          fi
          gh release upload "$TAG" "$archive" --clobber
