name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
env:
  RUSTUP_TOOLCHAIN: "1.95"
jobs:
  package:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - name: Compare the tag with the version
        run: |
          grep -qxF "version: ${GITHUB_REF_NAME#v}" plugin.yaml
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo test --locked
      - run: scripts/package
      - run: target/release/kubemend test fixtures
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist
  # The repository's variables name the registry, and the Argo CD image to extend.
  image:
    needs: package
    if: vars.IMAGE != ''
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    permissions:
      contents: read
      packages: write
    env:
      IMAGE: ${{ vars.IMAGE }}
      ARGOCD_IMAGE: ${{ vars.ARGOCD_IMAGE }}
      TOKEN: ${{ secrets.REGISTRY_TOKEN || github.token }}
    steps:
      - uses: actions/checkout@v4
      - run: |
          tag="$IMAGE:${GITHUB_REF_NAME#v}-$(dpkg --print-architecture)"
          docker login "${IMAGE%%/*}" --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
          docker build --file examples/argocd/Dockerfile --build-arg ARGOCD_IMAGE --tag "$tag" .
          docker push "$tag"
  manifest:
    needs: image
    runs-on: ubuntu-24.04
    permissions:
      packages: write
    env:
      IMAGE: ${{ vars.IMAGE }}
      TOKEN: ${{ secrets.REGISTRY_TOKEN || github.token }}
    steps:
      - run: |
          tag="$IMAGE:${GITHUB_REF_NAME#v}"
          docker login "${IMAGE%%/*}" --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
          docker buildx imagetools create --tag "$tag" "$tag-amd64" "$tag-arm64"
  release:
    needs: package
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
      - run: |
          sha256sum --check ./*.sha256
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes "See CHANGELOG.md." kubemend-*
