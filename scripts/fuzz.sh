#!/usr/bin/env bash
# Runs every fuzz target for the given time, such as 30s or 10m.
set -euo pipefail
cd "$(dirname "$0")/.."

for package in $(go list ./...); do
  for target in $(go test -list '^Fuzz' "$package" | grep '^Fuzz' || true); do
    go test -run '^$' -fuzz "^$target\$" -fuzztime "$1" "$package"
  done
done
