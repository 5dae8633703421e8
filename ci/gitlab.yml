# Include from .gitlab-ci.yml, and set the CI/CD variable PTEFLOW_REPOSITORY to the address from
# which pteflow is cloned. PTEFLOW_OPTIONS may add options, such as --config FILE.
pteflow:
  image: debian:12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
  before_script:
    - apt-get update -qq && apt-get install -y -qq git ca-certificates
    - own=$(mktemp -d) && git clone --depth 1 "$PTEFLOW_REPOSITORY" "$own"
    - (source "$own/scripts/setup.sh" && set_up)
    - export PATH="$own/build:$PATH"
    - git config --global --add safe.directory "$CI_PROJECT_DIR"
  script:
    # A merged-results pipeline runs on a merge, and names the branch's own tip apart.
    - range=$CI_MERGE_REQUEST_DIFF_BASE_SHA..${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-$CI_COMMIT_SHA}
    - read -ra options <<<"${PTEFLOW_OPTIONS-}"
    # The branch could bring a link by this name.
    - rm -rf pteflow-reports && mkdir pteflow-reports
    - |
      for file in gitlab.json junit.xml; do
        pteflow series . "$range" "${options[@]}" --format "${file%.*}" \
          -o "pteflow-reports/$file" || true
      done
    - pteflow series . "$range" "${options[@]}"
  artifacts:
    when: always
    reports:
      codequality: pteflow-reports/gitlab.json
      junit: pteflow-reports/junit.xml
