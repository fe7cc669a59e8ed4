name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    container:
      image: debian:12
      # Chromium and MPI need shared memory, and the tests of signals need orphans to be reaped.
      options: --init --shm-size 1g
    steps:
      # Without git, the checkout would not be a repository.
      - run: apt-get update -qq && apt-get install -y -qq --no-install-recommends git ca-certificates
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - run: chown -R "$(id -u)" .
      - uses: actions/cache@v4
        with:
          path: build-ccache
          key: ccache-${{ github.sha }}
          restore-keys: ccache-
      - run: .ci/run
