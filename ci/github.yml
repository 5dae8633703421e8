# Copy to .github/workflows/pteflow.yml, and fill in PTEFLOW_REPOSITORY below.
name: pteflow
on: pull_request

# They are set here because a pull request from a fork does not get the repository's variables.
env:
  PTEFLOW_REPOSITORY: "" # the address from which pteflow is cloned
  PTEFLOW_OPTIONS: "" # such as --fail-on error

permissions:
  actions: read # for upload-sarif, in a private repository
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
      RANGE: ${{ github.event.pull_request.base.sha }}..${{ github.event.pull_request.head.sha }}
    steps:
      - name: Install pteflow
        run: |
          apt-get update -qq && apt-get install -y -qq git ca-certificates
          git clone --depth 1 "${PTEFLOW_REPOSITORY:?set it in the workflow}" "$RUNNER_TEMP/pteflow"
          # shellcheck source=/dev/null
          (source "$RUNNER_TEMP/pteflow/scripts/setup.sh" && set_up "${CROSS_PACKAGES[@]}")
          echo "$RUNNER_TEMP/pteflow/build" >>"$GITHUB_PATH"
          git config --global --add safe.directory "$GITHUB_WORKSPACE"

      - uses: actions/checkout@v7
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
