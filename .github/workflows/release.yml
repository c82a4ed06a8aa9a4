# Builds all that a release holds, as artifacts. It publishes nothing: see docs/releasing.md.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  # Each is built on its own system and processor, so that it can be tried there.
  native:
    strategy:
      fail-fast: false
      matrix:
        runner:
          - ubuntu-24.04
          - ubuntu-24.04-arm
          - windows-2025
          - windows-11-arm
          - macos-15
          - macos-15-intel
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup default stable
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install maturin ziglang

      # It brings the old glibc that the shared libraries are linked to.
      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v2
      - name: Update glibc, since only the latest has its sources on offer
        if: runner.os == 'Linux'
        run: sudo apt-get update -q && sudo apt-get install -q -y libc6-dev

      - run: cargo xtask dist
      - run: cargo xtask wheel
      - if: runner.os == 'Linux'
        run: cargo xtask sources

      - name: Try the archive
        env:
          WITH_PKG_CONFIG: ${{ runner.os != 'Windows' }}
        run: |
          shopt -s nullglob
          mkdir target/unpacked && cd target/unpacked
          cmake -E tar xf ../dist/spirant-*{-linux.tar.gz,-macos.tar.gz,.zip}
          mv spirant-* sdk
          cmake -S ../../xtask/tests/consumers/archive -B build \
            -DCMAKE_PREFIX_PATH="$PWD/sdk" -DWITH_PKG_CONFIG="$WITH_PKG_CONFIG"
          cmake --build build --config Release
          ctest --test-dir build --build-config Release --output-on-failure
      - name: Try the wheel
        run: |
          python -m pip install target/dist/spirant-*.whl
          spirant compile examples/pbr.frag -o target/pbr.spv
          python -I -c 'import spirant; spirant.validate(open("target/pbr.spv", "rb").read())'

      - uses: actions/upload-artifact@v6
        with:
          name: ${{ runner.os }}-${{ runner.arch }}
          if-no-files-found: error
          path: |
            target/dist/*.tar.gz
            target/dist/*.zip
            target/dist/*.whl
            target/dist/*.deb

  portable:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup default stable && rustup target add wasm32-unknown-unknown
      - uses: actions/setup-node@v6
        with:
          node-version: 22
          package-manager-cache: false
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(cargo pkgid -p spirant | sed 's/.*[#@]//')"

      - run: cargo xtask web
      - run: cargo xtask extension
      - run: cargo package --workspace --locked

      - uses: actions/upload-artifact@v6
        with:
          name: portable
          if-no-files-found: error
          path: |
            target/dist/*.tgz
            target/dist/*.vsix
            target/dist/playground
