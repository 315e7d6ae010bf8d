# A tag like v0.2.0 drafts a release with the archive, the Debian package and the image, for both
# processors. Run by hand, it only builds them.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Install the tools
        run: |
          sudo apt-get update
          sudo apt-get install -y musl-tools
          rustup default 1.95
      - run: packaging/build dist
      - name: Play runs on each package
        run: for package in dist/*; do packaging/smoke "$package"; done
      - name: Build the image
        run: |
          docker build -f deploy/Dockerfile -t parlor .
          version=$(docker run --rm parlor --version | cut -d ' ' -f 2)
          docker tag parlor "parlor:$version"
          docker save "parlor:$version" | gzip >"dist/parlor-$version-image-$(uname -m).tar.gz"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist

  draft:
    if: github.ref_type == 'tag'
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
          sha256sum parlor* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes "See CHANGELOG.md." parlor* SHA256SUMS
