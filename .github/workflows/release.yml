name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu, platform: linux-x64 }
          - { runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu, platform: linux-arm64 }
          - { runner: macos-15-intel, target: x86_64-apple-darwin, platform: darwin-x64 }
          - { runner: macos-15, target: aarch64-apple-darwin, platform: darwin-arm64 }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc, platform: win32-x64, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      PLATFORM: ${{ matrix.platform }}
      PROGRAM: amdgpu-analyzer${{ matrix.suffix }}
    steps:
      # The generated table and the test fixtures must keep their line ends on Windows.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Build the server
        run: |
          rustup update --no-self-update stable
          cargo +stable build --release --locked --target "$TARGET"
          mkdir dist
          cp "target/$TARGET/release/$PROGRAM" .
          "./$PROGRAM" check editors/fixtures/fuse.s
          tar -czf "dist/amdgpu-analyzer-$TARGET.tar.gz" "$PROGRAM" LICENSE-APACHE LICENSE-MIT
      - name: Build the VS Code extension
        working-directory: editors/vscode
        run: |
          npm ci --ignore-scripts
          npm run package -- --server "../../$PROGRAM" --platform "$PLATFORM"
          mv amdgpu-analyzer.vsix "../../dist/amdgpu-analyzer-$PLATFORM.vsix"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: dist/

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum amdgpu-analyzer-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes amdgpu-analyzer-* SHA256SUMS
