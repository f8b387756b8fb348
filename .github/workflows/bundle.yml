name: Bundle

on:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions: {}

concurrency:
  group: bundle

defaults:
  run:
    shell: bash

jobs:
  # Providers run here as root, so the token that can write is in the other job.
  update:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    permissions:
      contents: read
    outputs:
      changed: ${{ steps.diff.outputs.changed }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-version: 2.9.0-0
          init-shell: none
      # lab/offline needs root for its network namespace.
      - run: sudo env "PATH=$PATH" "TFJSON_LAB=$RUNNER_TEMP/lab" python3 -B bundle/update
      # A release that fails does not hold back the others.
      - id: diff
        if: ${{ !cancelled() }}
        run: git diff --quiet -- bundle || echo changed=true >>"$GITHUB_OUTPUT"
      - if: ${{ !cancelled() && steps.diff.outputs.changed }}
        uses: actions/upload-artifact@v6
        with:
          name: bundle
          path: |
            bundle/index.json
            bundle/plain-names.txt
            bundle/schemas.bin
          if-no-files-found: error

  propose:
    needs: update
    if: ${{ !cancelled() && needs.update.outputs.changed }}
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v7
        with:
          name: bundle
          path: ${{ runner.temp }}/bundle
      # The repository's settings must let Actions create pull requests.
      - name: Open a pull request, or update the open one
        env:
          GH_TOKEN: ${{ github.token }}
          BRANCH: update-bundle
          TITLE: Add new provider releases to the bundle
          BODY: >-
            `bundle/update` found these on conda-forge. Read any change to `bundle/plain-names.txt`.
            A workflow's pull request does not start CI by itself: close and reopen it.
        run: |
          cp "$RUNNER_TEMP"/bundle/{index.json,plain-names.txt,schemas.bin} bundle/
          git config user.name 'github-actions[bot]'
          git config user.email '41898282+github-actions[bot]@users.noreply.github.com'
          git commit -m "$TITLE" -m "A release that the bundle lacks is only matched by fit." -- bundle
          git push --force origin "HEAD:refs/heads/$BRANCH"
          open=$(gh pr list --head "$BRANCH" --json isCrossRepository --jq 'map(select(.isCrossRepository | not)) | length')
          if ((open == 0)); then
            gh pr create --head "$BRANCH" --base "$GITHUB_REF_NAME" --title "$TITLE" --body "$BODY"
          fi
