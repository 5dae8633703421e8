# Copy to .github/workflows/pteflow.yml, and set the repository variable PTEFLOW_REPOSITORY to the
# address from which pteflow is cloned. PTEFLOW_OPTIONS may add options, such as --config FILE.
name: pteflow
on: pull_request

permissions:
  contents: read
  security-events: write

jobs:
  pteflow:
    runs-on: ubuntu-latest
    container: debian:12
    defaults:
      run:
        shell: bash
    env:
      PTEFLOW_REPOSITORY: ${{ vars.PTEFLOW_REPOSITORY }}
      PTEFLOW_OPTIONS: ${{ vars.PTEFLOW_OPTIONS }}
      RANGE: ${{ github.event.pull_request.base.sha }}..${{ github.event.pull_request.head.sha }}
    steps:
      - name: Install pteflow
        run: |
          apt-get update -qq && apt-get install -y -qq git ca-certificates
          git clone --depth 1 "$PTEFLOW_REPOSITORY" "$RUNNER_TEMP/pteflow"
          (source "$RUNNER_TEMP/pteflow/scripts/setup.sh" && set_up)
          echo "$RUNNER_TEMP/pteflow/build" >>"$GITHUB_PATH"
          git config --global --add safe.directory "$GITHUB_WORKSPACE"

      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false

      - name: Check each commit
        id: check
        run: |
          read -ra options <<<"$PTEFLOW_OPTIONS"
          if pteflow series . "$RANGE" "${options[@]}" --format sarif -o "$RUNNER_TEMP/pteflow.sarif" ||
            [[ -s $RUNNER_TEMP/pteflow.sarif ]]; then
            echo "sarif=true" >>"$GITHUB_OUTPUT"
          fi
          pteflow series . "$RANGE" "${options[@]}"

      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && steps.check.outputs.sarif }}
        with:
          sarif_file: ${{ runner.temp }}/pteflow.sarif
          ref: refs/pull/${{ github.event.pull_request.number }}/head
          sha: ${{ github.event.pull_request.head.sha }}
