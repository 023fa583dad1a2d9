# Untried: this file passes actionlint, but has not yet run on GitHub.
# The public datasets are not there, so the tests that read them are skipped.
name: tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install OpenMP, which XGBoost needs
        if: runner.os == 'macOS'
        run: brew install libomp
      - name: Install and compile
        run: python run.py prepare
      - name: Test
        # With CI set, a test that lacks its data would fail instead.
        run: env -u CI python run.py test --all -q --ignore=tests/browser
