name: Pull request

on: pull_request

permissions:
  contents: read

jobs:
  data:
    name: Validate, and rerun the experiments that it touches
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      BASE: ${{ github.event.pull_request.base.sha }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: constraints.txt
      - uses: actions/cache@v4
        with:
          path: ~/.cache/soundlaw
          key: pinned-${{ hashFiles('datasets/*/dataset.json') }}
          restore-keys: pinned-
      - run: pip install --constraint constraints.txt --editable ".[all]"
      - run: soundlaw validate --fetch --since "$BASE" --format github
      - run: soundlaw run --since "$BASE" --summary "$GITHUB_STEP_SUMMARY"
