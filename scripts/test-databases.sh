#!/usr/bin/env bash
# Runs the database tests against real servers as well as SQLite. Arguments go to go test.
set -euo pipefail
cd "$(dirname "$0")/.."
exec scripts/with-databases.sh go test -pgo=off -tags poison -count=1 ./pkg/internal/database "$@"
