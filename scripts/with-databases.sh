#!/usr/bin/env bash
# Runs a command beside a throwaway MariaDB and PostgreSQL, whose URLs it finds in
# EVMAP_TEST_MYSQL and EVMAP_TEST_POSTGRES. Both live in a temporary folder and
# listen only on sockets there. Their clients find them through the environment.
set -euo pipefail

PATH=$PATH:/usr/sbin:$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)
for program in mariadbd mariadb mariadb-install-db initdb pg_ctl psql; do
  if ! command -v "$program" >/dev/null; then
    echo "$0: $program is missing; install mariadb-server-core, mariadb-client-core and postgresql" >&2
    exit 1
  fi
done

dir=$(mktemp -d /tmp/evmap-db.XXXXXX) # short, as the path of a socket has to be
mkdir "$dir/mysql" "$dir/postgres"
as_postgres=()
if ((EUID == 0)); then # PostgreSQL refuses to run as root
  chmod 711 "$dir"
  chown postgres "$dir/postgres"
  as_postgres=(runuser -u postgres --)
fi
postgres() { (cd "$dir/postgres" && "${as_postgres[@]}" "$(command -v "$1")" "${@:2}"); }

stop() {
  [[ -z ${mariadb_pid-} ]] || { kill "$mariadb_pid" && wait "$mariadb_pid"; } || true
  [[ ! -e $dir/postgres/data/postmaster.pid ]] || postgres pg_ctl stop --silent -D data -m immediate || true
  rm -rf "$dir"
}
trap stop EXIT
fail() { cat "$dir/log" >&2; exit 1; }

unset "${!PG@}" "${!MYSQL_@}"
export MYSQL_UNIX_PORT=$dir/mysql/socket PGHOST=$dir/postgres PGPORT=5432 PGUSER=evmap PGDATABASE=postgres
export EVMAP_TEST_MYSQL="mysql://root@localhost/evmap?socket=$MYSQL_UNIX_PORT"
export EVMAP_TEST_POSTGRES="postgres://$PGUSER@/$PGDATABASE?host=$PGHOST&port=$PGPORT"

server=(--no-defaults --datadir="$dir/mysql/data" --user="$(id -un)")
mariadb-install-db "${server[@]}" --auth-root-authentication-method=normal --skip-test-db >>"$dir/log" 2>&1 || fail
# The laxest mode and an old character set, to show that nothing depends on the server's settings.
mariadbd "${server[@]}" --socket="$MYSQL_UNIX_PORT" --skip-networking \
  --sql-mode= --character-set-server=latin1 --default-time-zone=+05:30 >>"$dir/log" 2>&1 &
mariadb_pid=$!

postgres initdb -D data --username="$PGUSER" --auth=trust --encoding=UTF8 --no-locale --no-sync >>"$dir/log" 2>&1 || fail
printf '%s\n' 'local all guest scram-sha-256' 'local all all trust' >"$dir/postgres/data/pg_hba.conf"
settings="-h '' -k $PGHOST -p $PGPORT -c TimeZone=Asia/Kolkata -c DateStyle=German"
postgres pg_ctl start --wait -D data -l log -o "$settings" >>"$dir/log" 2>&1 || fail

until mariadb --no-defaults --socket="$MYSQL_UNIX_PORT" -u root -e 'CREATE DATABASE evmap' 2>/dev/null; do
  kill -0 "$mariadb_pid" 2>/dev/null || fail
  sleep 0.1
done

"$@"
