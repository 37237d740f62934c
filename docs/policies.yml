# Copy this to .github/workflows/policies.yml. It needs shieldlang and z3-solver in package.json.
name: Policies

on: pull_request

permissions:
  contents: read

jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          # The checkout is the merge of the pull request, and its first parent is the base.
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          cache: npm
      - run: npm ci
      - name: Format
        run: npx --no shield fmt --check .
      - name: Check
        if: ${{ !cancelled() }}
        run: npx --no shield check --format github .
      # Every test runs, and the files that the pull request changes must be covered.
      - name: Test
        if: ${{ !cancelled() }}
        run: npx --no shield test --changed HEAD^1 --min-coverage 80 .
      # Add `--fail-on looser` to fail the job unless it is proved that nothing new gets through.
      - name: Diff
        if: ${{ !cancelled() }}
        run: npx --no shield diff HEAD^1 . --markdown >> "$GITHUB_STEP_SUMMARY"
