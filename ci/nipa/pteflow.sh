#!/bin/bash
# Copy this folder to NIPA's tests/patch/pteflow. NIPA runs it in the tree, with the patch at HEAD.
set -uo pipefail

read -ra options <<<"${PTEFLOW_OPTIONS-}"
# A pull request counts as a first patch, and has no merge commit if it was a fast-forward.
base=HEAD~
if [[ ${FIRST_IN_SERIES-} == 1 ]]; then
    base=${BRANCH_BASE:-$base}
fi
pteflow series . "$base..HEAD" "${options[@]}" >"$RESULTS_DIR/findings"
status=$?
cat "$RESULTS_DIR/findings" >&2

count() {
    grep -cE "^[^ ].*:[0-9]+: $1: " "$RESULTS_DIR/findings"
}
errors=$(count error)
summary="New errors: $errors, new warnings: $(count warning)"
case $status in
0) result=0 ;;
1) result=$((errors ? 1 : 250)) ;;
3) result=$((errors ? 1 : 250)) summary+="; the check is incomplete" ;;
*) result=1 summary="pteflow could not check the patch" ;;
esac
echo "$summary" >&"$DESC_FD"
exit "$result"
