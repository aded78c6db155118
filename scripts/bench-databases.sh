#!/usr/bin/env bash
# Loads and reads a CSV file of ROWS rows with evmap and with each database's own
# tools, then loads it by key, and prints two tables.
# It needs hyperfine, GNU time and the sqlite3 shell.
set -euo pipefail
cd "$(dirname "$0")/.."
[[ -n ${EVMAP_TEST_POSTGRES-} ]] || SERVERS="mariadb mysql postgres" exec scripts/with-databases.sh scripts/bench-databases.sh

dir=$(mktemp -d)
trap 'rm -rf "$dir"' EXIT
CGO_ENABLED=0 go build -o "$dir/evmap" ./cmd/evmap
cd "$dir"

awk -v rows="${ROWS:-1000000}" 'BEGIN {
  print "id,name,city,amount,qty,at"
  split("Oslo Bern Porto Kyoto Lima", city)
  for (i = 1; i <= rows; i++)
    printf "%d,customer %d,%s,%d.%02d,%d,2024-%02d-%02d %02d:%02d:%02d\n",
      i, i * 7919 % 100003, city[i % 5 + 1], i * 31 % 9973, i % 100, i % 50, i % 12 + 1, i % 28 + 1, i % 24, i % 60, i * 7 % 60
}' >rows.csv

sed 's/customer/client/' rows.csv >changed.csv

fail() { echo "$1" >&2; exit 1; }

# compare NAME PREPARE NATIVE EVMAP prints the median seconds of both, their ratio, and evmap's peak memory.
compare() {
  hyperfine --style none --warmup 1 --runs "${RUNS:-5}" --prepare "$2" --export-csv times.csv \
    -n native "$3" -n evmap "$4" 2>log || fail "$(<log)"
  bash -c "$2 && /usr/bin/time -f %M -o memory $4"
  awk -F, -v name="$1" -v memory="$(<memory)" 'NR == 2 { native = $4 }
    NR == 3 { printf "| %s | %.2f | %.2f | %.2f | %.0f |\n", name, native, $4, native / $4, memory / 1024 }' times.csv
}

# bench NAME URL CLIENT TIME_TYPE LOAD READ
bench() {
  local table="CREATE TABLE bench (id bigint, name text, city varchar(40), amount decimal(10,2), qty int, at $4)"
  compare "$1, load" "$3 'DROP TABLE IF EXISTS bench; $table'" "$5" "./evmap rows.csv -o '$2' -O table=bench"
  compare "$1, read" true "$6 >out.csv" "./evmap '$2' -I table=bench --select id,name,city,amount,qty,at -t csv >out.csv"
  (($(wc -l <out.csv) == $(wc -l <rows.csv))) || fail "$1: rows are missing"
}

# upsert NAME URL CLIENT TIME_TYPE NATIVE prints the least seconds of a plain load into a table with a primary key,
# and of a load by that key into the empty table, into the full one, and into that with every row changed.
# NATIVE changes every row with the database's own tools.
upsert() {
  local columns="id bigint PRIMARY KEY, name text, city varchar(40), amount decimal(10,2), qty int, at $4"
  local empty="$3 'DROP TABLE IF EXISTS bench; CREATE TABLE bench ($columns)'"
  local load="./evmap -o '$2' -O table=bench"
  hyperfine --style none --runs "${RUNS:-5}" --export-csv times.csv \
    --prepare "$empty" -n plain "$load rows.csv" \
    --prepare "$empty" -n empty "$load -O key=id rows.csv" \
    --prepare "$empty && $load rows.csv" -n same "$load -O key=id rows.csv" \
    --prepare "$empty && $load rows.csv" -n changed "$load -O key=id changed.csv" \
    --prepare "$empty && $load rows.csv" -n native "$5" 2>log || fail "$(<log)"
  awk -F, -v name="$1" 'NR == 2 { plain = $7; printf "| %s | %.2f |", name, plain }
    NR > 2 { printf " %.2f (%.1fx) |", $7, $7 / plain } END { print "" }' times.csv
}

mariadb="mariadb --no-defaults --socket=$MYSQL_UNIX_PORT -u root evmap"
echo "| work | native, s | evmap, s | speed, evmap to native | evmap's peak MiB |"
echo "|---|--:|--:|--:|--:|"
bench PostgreSQL "$EVMAP_TEST_POSTGRES" "psql -X -q -c" timestamp \
  "psql -X -q -c '\copy bench from rows.csv csv header'" "psql -X -q -c '\copy bench to stdout csv header'"
load_data="LOAD DATA LOCAL INFILE 'rows.csv' INTO TABLE bench FIELDS TERMINATED BY ',' IGNORE 1 LINES"
bench MariaDB "$EVMAP_TEST_MARIADB" "$mariadb -e" datetime \
  "$mariadb --local-infile -e \"$load_data\"" "$mariadb --batch --quick -e 'SELECT * FROM bench'"
bench SQLite sqlite:bench.db "sqlite3 bench.db" datetime \
  "sqlite3 bench.db '.import --csv --skip 1 rows.csv bench'" "sqlite3 -csv -header bench.db 'SELECT * FROM bench'"

echo
# Each database's own way is one bulk load into a temporary table, and then one statement.
staged="CREATE TEMPORARY TABLE s AS SELECT * FROM bench LIMIT 0"
update="UPDATE bench SET name = s.name, city = s.city, amount = s.amount, qty = s.qty, at = s.at FROM s WHERE s.id = bench.id"
by_mysql="$staged; LOAD DATA INFILE '$dir/changed.csv' INTO TABLE s FIELDS TERMINATED BY ',' IGNORE 1 LINES;
  INSERT INTO bench SELECT * FROM s ON DUPLICATE KEY UPDATE name = s.name, city = s.city, amount = s.amount, qty = s.qty, at = s.at"
mysql="mariadb --no-defaults --socket=${EVMAP_TEST_MYSQL#*socket=} -u root evmap"
echo "| database | plain, s | by key: empty table | the same rows again | every row changed | that with native tools |"
echo "|---|--:|--:|--:|--:|--:|"
upsert PostgreSQL "$EVMAP_TEST_POSTGRES" "psql -X -q -c" timestamp \
  "psql -X -q -c '$staged' -c '\copy s from changed.csv csv header' -c 'ANALYZE s; $update'"
upsert MariaDB "$EVMAP_TEST_MARIADB" "$mariadb -e" datetime "$mariadb -e \"$by_mysql\""
upsert MySQL "$EVMAP_TEST_MYSQL" "$mysql -e" datetime "$mysql -e \"$by_mysql\""
upsert SQLite sqlite:bench.db "sqlite3 bench.db" datetime \
  "sqlite3 bench.db '$staged' '.import --csv --skip 1 --schema temp changed.csv s' '$update'"
