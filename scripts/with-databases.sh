#!/usr/bin/env bash
# Runs a command beside throwaway servers, whose URLs it finds in EVMAP_TEST_MARIADB, EVMAP_TEST_MYSQL,
# EVMAP_TEST_POSTGRES and EVMAP_TEST_PGBOUNCER. They live in a temporary folder and listen only on sockets there.
#
# SERVERS names those to start; pgbouncer needs postgres before it. MYSQLD is MySQL's own server.
set -euo pipefail

read -ra servers <<<"${SERVERS:-mariadb mysql postgres pgbouncer}"
mysqld=${MYSQLD:-${XDG_CACHE_HOME:-$HOME/.cache}/evmap/mysql/bin/mysqld}
PATH=$PATH:/usr/sbin:$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)

# need ADVICE PROGRAM...
need() {
  for program in "${@:2}"; do
    command -v "$program" >/dev/null && continue
    echo "$0: $program is missing; $1, or name the servers that you have, as in SERVERS='mariadb postgres'" >&2
    exit 1
  done
}

for server in "${servers[@]}"; do
  case $server in
  mariadb) need "install mariadb-server-core and mariadb-client-core" mariadbd mariadb mariadb-install-db ;;
  mysql)
    need "set MYSQLD to the mysqld of MySQL 8 or later (.ci/run shows how to install one)" "$mysqld"
    need "install mariadb-client-core" mariadb
    ;;
  postgres) need "install postgresql" initdb postgres psql ;;
  pgbouncer) need "install pgbouncer" pgbouncer ;;
  *) echo "$0: SERVERS takes mariadb, mysql, postgres and pgbouncer, not $server" >&2 && exit 1 ;;
  esac
done

dir=$(mktemp -d /tmp/evmap-db.XXXXXX) # short, as the path of a socket has to be
mkdir "$dir"/{mariadb,mysql,postgres}
unprivileged=(env --chdir "$dir/postgres")
if ((EUID == 0)); then # PostgreSQL and PgBouncer refuse to run as root
  chmod 711 "$dir"
  chown postgres "$dir/postgres"
  unprivileged+=(setpriv --reuid postgres --regid postgres --clear-groups)
fi

pids=()
stop() {
  ((${#pids[@]} == 0)) || kill "${pids[@]}" 2>/dev/null || true
  wait
  rm -rf "$dir"
}
trap stop EXIT
fail() { cat "$dir/log" >&2; exit 1; }
prepare() { "$@" >>"$dir/log" 2>&1 || fail; }

serve() {
  "$@" >>"$dir/log" 2>&1 &
  pids+=($!)
}

# await COMMAND... repeats a command until the latest server answers it.
await() {
  until "$@" >/dev/null 2>&1; do
    kill -0 "${pids[-1]}" 2>/dev/null || fail
    sleep 0.1
  done
}

# The servers have odd settings, to show that nothing depends on them.
lax=(--skip-networking --sql-mode= --character-set-server=latin1 --default-time-zone=+05:30)

start_mariadb() {
  local own=(--no-defaults --datadir="$dir/mariadb/data" --user="$(id -un)") socket=$dir/mariadb/socket
  prepare mariadb-install-db "${own[@]}" --auth-root-authentication-method=normal --skip-test-db
  serve mariadbd "${own[@]}" --socket="$socket" "${lax[@]}"
  await mariadb --no-defaults --socket="$socket" -u root -e 'CREATE DATABASE evmap'
  export EVMAP_TEST_MARIADB="mysql://root@localhost/evmap?socket=$socket" MYSQL_UNIX_PORT=$socket
}

start_mysql() {
  local own=(--no-defaults --datadir="$dir/mysql/data" --user="$(id -un)") socket=$dir/mysql/socket
  prepare "$mysqld" "${own[@]}" --initialize-insecure
  serve "$mysqld" "${own[@]}" --socket="$socket" "${lax[@]}" --mysqlx=OFF --skip-log-bin --secure-file-priv=
  await mariadb --no-defaults --socket="$socket" -u root -e 'CREATE DATABASE evmap'
  export EVMAP_TEST_MYSQL="mysql://root@localhost/evmap?socket=$socket"
}

start_postgres() {
  export PGHOST=$dir/postgres PGPORT=5432 PGUSER=evmap PGDATABASE=postgres
  prepare "${unprivileged[@]}" initdb -D data --username="$PGUSER" --auth=trust --encoding=UTF8 --no-locale --no-sync
  printf '%s\n' 'local all guest scram-sha-256' 'local all all trust' >"$PGHOST/data/pg_hba.conf"
  serve "${unprivileged[@]}" postgres -D data -h '' -k "$PGHOST" -c TimeZone=Asia/Kolkata -c DateStyle=German
  await psql -X -c 'SELECT 1'
  export EVMAP_TEST_POSTGRES="postgres://$PGUSER@/$PGDATABASE?host=$PGHOST&port=$PGPORT"
}

start_pgbouncer() {
  local port=6432
  echo "\"$PGUSER\" \"\"" >"$PGHOST/users.txt"
  cat >"$PGHOST/pgbouncer.ini" <<END
[databases]
* = host=$PGHOST port=$PGPORT
[pgbouncer]
pool_mode = transaction
server_idle_timeout = 5
listen_addr =
listen_port = $port
unix_socket_dir = $PGHOST
auth_type = trust
auth_file = users.txt
END
  chmod a+r "$PGHOST"/{users.txt,pgbouncer.ini}
  serve "${unprivileged[@]}" pgbouncer pgbouncer.ini
  await psql -X -p $port -c 'SELECT 1'
  export EVMAP_TEST_PGBOUNCER="postgres://$PGUSER@/$PGDATABASE?host=$PGHOST&port=$port"
}

unset "${!PG@}" "${!MYSQL_@}" "${!EVMAP_TEST_@}"
for server in "${servers[@]}"; do
  "start_$server"
done

"$@"
