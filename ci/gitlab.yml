# Include from .gitlab-ci.yml, and fill in PTEFLOW_REPOSITORY below.
pteflow:
  image: debian:12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    # They are set here because the pipeline of a fork does not get the project's variables.
    PTEFLOW_REPOSITORY: "" # the address from which pteflow is cloned
    PTEFLOW_OPTIONS: "" # such as --fail-on error
    GIT_DEPTH: "0"
  before_script:
    - apt-get update -qq && apt-get install -y -qq git ca-certificates
    - own=$(mktemp -d) && git clone --depth 1 "${PTEFLOW_REPOSITORY:?set it in the job}" "$own"
    - (source "$own/scripts/setup.sh" && set_up "${CROSS_PACKAGES[@]}")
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

# The merge request's widget shows nothing unless the commit of the target branch has a report to
# compare with. The job above lists only what is new, so that report is empty.
pteflow-target:
  image: debian:12
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
    - if: $CI_COMMIT_BRANCH && $CI_COMMIT_REF_PROTECTED == "true"
  inherit:
    default: [tags]
  variables:
    GIT_STRATEGY: none
  script:
    - rm -f pteflow-target.json && echo '[]' >pteflow-target.json
  artifacts:
    expire_in: never
    reports:
      codequality: pteflow-target.json
