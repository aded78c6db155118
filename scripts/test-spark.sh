#!/usr/bin/env bash
# Proves that spark_stage.py gives the bytes of a single run, and that bad input fails
# the job, on two executors that listen only on 127.0.0.1. It needs bin/evmap, Java 17,
# and a python3 that has pyspark 4; PYSPARK_PYTHON names another.
set -euo pipefail
cd "$(dirname "$0")/.."
evmap=$PWD/bin/evmap stage=$PWD/scripts/spark_stage.py

export PYSPARK_PYTHON=${PYSPARK_PYTHON:-python3}
SPARK_HOME=${SPARK_HOME:-$("$PYSPARK_PYTHON" -c 'import pyspark; print(pyspark.__path__[0])')}
export SPARK_HOME SPARK_SCALA_VERSION=2.13 SPARK_LOCAL_IP=127.0.0.1 SPARK_LOCAL_HOSTNAME=127.0.0.1

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

mkdir -p job/tables
printf 'code,name\n0,Malmö\n1,Århus\n' >job/tables/depots.csv
cat >job/parcels.yaml <<'YAML'
tables: {depots: tables/depots.csv}
where: grams > 100
map:
  id: "{{ id }}"
  depot: "{{ depot | lookup('depots') }}"
  kilos: "{{ grams / 1000 }}"
  note: "{{ note }}"
  site: "{{ env('SITE') }}"
YAML
awk 'BEGIN {
  for (i = 1; i <= 200000; i++)
    printf "{\"id\":9007199254%06d,\"depot\":%d,\"grams\":%d.50,\"note\":\"\\\"å\\\"\\n%d\"}\n", i, i % 3, i % 5000, i
}' >good.json
{ head -n 1000 good.json && echo '{"grams":"heavy"}'; } >rejected.json
printf '{"grams":500,"note":"\xe5"}\n' >latin1.json

# submit NAME maps NAME.json into the folder NAME, and logs to NAME.log.
submit() {
  "$SPARK_HOME/bin/spark-submit" --master 'local-cluster[2,1,1024]' \
    --conf spark.driver.host=127.0.0.1 --conf spark.driver.bindAddress=127.0.0.1 \
    --conf spark.ui.enabled=false --conf spark.master.rest.enabled=false --conf spark.task.maxFailures=1 \
    --conf spark.executorEnv.SITE=north \
    "$stage" --evmap "$evmap" -m job/parcels.yaml --ship tables -f json --partitions 6 -o "$1" "$1.json" >"$1.log" 2>&1
}

fail() {
  tail -n 50 "$1.log" >&2
  echo "FAIL: $2" >&2
  exit 1
}

submit good || fail good "the job failed"
"$evmap" --env SITE=north -m job/parcels.yaml good.json >single.json
parts=(good/part-*)
cat "${parts[@]}" | cmp - single.json || fail good "the parts differ from a single run"
echo "ok: ${#parts[@]} parts hold the $(wc -l <single.json) events of a single run"

# refuses NAME TEXT expects a job that fails with TEXT in its log, and publishes nothing.
refuses() {
  ! submit "$1" || fail "$1" "$1.json did not fail the job"
  grep -q "$2" "$1.log" || fail "$1" "$1.json failed the job for another reason"
  [[ ! -e $1/_SUCCESS ]] || fail "$1" "the output of $1.json is marked as complete"
  echo "ok: $1.json fails the job"
}

refuses rejected 'PIPE_FUNCTION_EXITED'
refuses latin1 'not UTF-8'
