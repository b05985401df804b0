name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - {os: ubuntu-24.04, target: x86_64-unknown-linux-musl}
          - {os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl}
          - {os: macos-15, target: aarch64-apple-darwin}
          - {os: macos-15-intel, target: x86_64-apple-darwin}
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y musl-tools
      - run: rustup update stable && rustup target add "$TARGET" && rustup component add llvm-tools
      - name: Learn what is hot
        run: |
          flags=$(release/tune "$TARGET")
          echo "RUSTFLAGS=$flags" >> "$GITHUB_ENV"
      - name: Build the wheel
        # A static binary runs on any Linux, but pip on glibc refuses a wheel that is tagged for musl alone.
        run: |
          tags=()
          [[ $RUNNER_OS != Linux ]] || tags=(--compatibility manylinux2014 musllinux_1_2)
          pipx run maturin build --locked --profile dist --target "$TARGET" --out dist "${tags[@]}"
      - name: Try the wheel
        run: |
          python3 -m venv trial
          trial/bin/pip install --no-index dist/*.whl
          trial/bin/capsched check fixtures/analytics
      - name: Try the binary, and pack it
        run: |
          "target/$TARGET/dist/capsched" check fixtures/analytics
          cp "target/$TARGET/dist/capsched" .
          tar -czf "dist/capsched-$TARGET.tar.gz" capsched LICENSE completions docs/capsched.1
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum capsched-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes capsched-* SHA256SUMS
