#!/usr/bin/env bash
# Runs evmap on blocks of standard input under GNU parallel, and writes the results in order.
#
#   parallel.sh [PARALLEL OPTION...] -- EVMAP ARGUMENT... <input >output
#
# The input must have one event a line. The first block that fails ends the run with its exit status.
set -euo pipefail

options=()
while (($#)) && [[ $1 != -- ]]; do
  options+=("$1")
  shift
done
if (($# < 2)); then
  echo "usage: $0 [PARALLEL OPTION...] -- EVMAP ARGUMENT... <input >output" >&2
  exit 2
fi
shift

# In the environment, since parallel would replace any {} on its own command line.
EVMAP_COMMAND=$(printf '%q ' "${EVMAP:-evmap}" --part "$@")
export EVMAP_COMMAND
exec parallel --pipe --block 64M --keep-order --halt now,fail=1 --env EVMAP_COMMAND \
  ${options[@]+"${options[@]}"} 'bash -c "$EVMAP_COMMAND"'
