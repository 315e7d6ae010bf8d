# shellcheck shell=bash
# Private Postgres and Redis on free loopback ports. Source this file and call `start_services`:
# it exports PARLOR_TEST_POSTGRES_URL and PARLOR_TEST_REDIS_URL, and stops both when the shell exits.

# Debian keeps the server's programs off the PATH.
postgres_bin() {
  local initdb
  initdb=$(command -v initdb || printf '%s\n' /usr/lib/postgresql/*/bin/initdb | sort -V | tail -n 1)
  [ -x "$initdb" ] && dirname "$(realpath "$initdb")"
}

free_port() {
  node -e 'const s = net.createServer().listen(0, "127.0.0.1", () => { console.log(String(s.address().port)); s.close(); })'
}

# Postgres refuses to run as root.
as_postgres_owner() {
  if [ "$(id -u)" -eq 0 ]; then (cd / && runuser -u postgres -- "$@"); else "$@"; fi
}

# Each of these takes a new folder that is to hold one Postgres.
create_postgres() {
  if [ "$(id -u)" -eq 0 ]; then chown postgres "$1"; fi
  as_postgres_owner "$(postgres_bin)/initdb" -D "$1/postgres" -U parlor -A trust -E UTF8 --locale C --no-sync >/dev/null
}

start_postgres() {
  as_postgres_owner "$(postgres_bin)/pg_ctl" start --wait --silent -D "$1/postgres" -l "$1/postgres.log" \
    -o "-h 127.0.0.1 -p $2 -k $1 -c max_connections=300"
}

stop_postgres() {
  if [ -f "$1/postgres/postmaster.pid" ]; then
    as_postgres_owner "$(postgres_bin)/pg_ctl" stop --silent -m "$2" -D "$1/postgres"
  fi
}

start_services() {
  local port
  services_dir=$(mktemp -d /tmp/parlor-services.XXXXXX)
  trap stop_services EXIT

  port=$(free_port)
  create_postgres "$services_dir"
  start_postgres "$services_dir" "$port"
  export PARLOR_TEST_POSTGRES_URL="postgres://parlor@127.0.0.1:$port/postgres"

  port=$(free_port)
  redis-server --bind 127.0.0.1 --port "$port" --dir "$services_dir" --save '' >"$services_dir/redis.log" &
  redis_pid=$!
  until redis-cli -p "$port" ping >/dev/null 2>&1; do
    kill -0 "$redis_pid" || { cat "$services_dir/redis.log" >&2; return 1; }
    sleep 0.05
  done
  export PARLOR_TEST_REDIS_URL="redis://127.0.0.1:$port"
}

stop_services() {
  if [ -n "${redis_pid:-}" ]; then kill "$redis_pid" && wait "$redis_pid"; fi
  stop_postgres "$services_dir" immediate
  rm -rf "$services_dir"
}
