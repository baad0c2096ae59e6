name: CI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      matrix:
        python: ["3.11", "3.13"]
    # The test guest is made of Debian's packages. One test makes a network namespace.
    container:
      image: python:${{ matrix.python }}-bookworm
      options: --init --security-opt seccomp=unconfined --security-opt apparmor=unconfined
    steps:
      - uses: actions/checkout@v4
      - run: .ci/run
