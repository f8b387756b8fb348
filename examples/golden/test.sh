#!/bin/sh
# Plans once for each .tfvars file, and checks the plan against its golden file.
# `./test.sh --update` accepts the differences. For OpenTofu, set TF=tofu.
set -eu
cd "$(dirname "$0")"
plan=$(mktemp)
trap 'rm -f "$plan"' EXIT

"${TF:-terraform}" init -input=false >/dev/null
status=0
for variables in *.tfvars; do
  "${TF:-terraform}" plan -input=false -var-file="$variables" -out="$plan" >/dev/null
  "${TFJSON:-tfjson}" snapshot "$plan" "${variables%.tfvars}.snap" "$@" || status=$?
done
exit "$status"
