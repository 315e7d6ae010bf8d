# shellcheck shell=bash
# The services of deploy/compose as plain processes on loopback, with the shipped configuration.
# Source tests/services.sh and this file, and call `prepare_topology`.

declare -A pid=() port=()

fail() {
  echo "FAILED: $*" >&2
  tail -n 12 "$work"/*.log | cut -c 1-300 >&2
  exit 1
}

# Repeats a command until it succeeds. The bound only keeps a broken run from hanging.
await() {
  local what=$1 deadline=$((SECONDS + 90))
  shift
  until "$@" >"$work/last-try.log" 2>&1; do
    [ "$SECONDS" -lt "$deadline" ] || fail "gave up waiting until $what"
    sleep 0.2
  done
}

start() {
  local name=$1
  shift
  "$@" >>"$work/$name.log" 2>&1 &
  pid[$name]=$!
}

has_ended() { ! kill -0 "${pid[$1]}" 2>/dev/null; }

stop() {
  kill "${pid[$1]}"
  await "$1 stops" has_ended "$1"
  wait "${pid[$1]}" || fail "$1 exited with status $?"
  unset "pid[$1]"
}

stop_topology() {
  # Not SIGKILL for nginx, which would leave its workers behind.
  [ -z "${pid[nginx]:-}" ] || { kill "${pid[nginx]}" || true; unset "pid[nginx]"; }
  if [ ${#pid[@]} -gt 0 ]; then
    { kill -KILL "${pid[@]}" || true; wait "${pid[@]}" || true; } 2>/dev/null
  fi
  stop_services
}

fetch() { curl --silent --show-error --max-time 30 --noproxy '*' "$@"; }

as_operator() { fetch --header "Authorization: Bearer $PARLOR_OPERATOR_TOKEN" "$@"; }

address() { echo "127.0.0.1:${port[$1]}"; }

prepare_topology() {
  local name
  start_services
  trap stop_topology EXIT
  # shellcheck disable=SC2154 # From tests/services.sh.
  work=$services_dir
  for name in node1 node2 http https prometheus pgbouncer; do port[$name]=$(free_port); done
  site=https://localhost:${port[https]}
  export PARLOR_DATABASE_URL=$PARLOR_TEST_POSTGRES_URL PARLOR_REDIS_URL=$PARLOR_TEST_REDIS_URL
  export PARLOR_OPERATOR_TOKEN=operator-token-$RANDOM$RANDOM$RANDOM PARLOR_DATA_DIR=$work/data
  export PARLOR_TRUSTED_PROXY=127.0.0.1 PARLOR_LOG_FORMAT=json
}

# The second node reaches Postgres through PgBouncer.
start_node() {
  local database=$PARLOR_DATABASE_URL
  if [ "$1" = node2 ]; then database=$(pooled session); fi
  start "$1" parlor serve --bind "$(address "$1")" --database-url "$database" "${@:2}"
  await "$1 is ready" fetch --fail "$(address "$1")/readyz"
}

# Its databases are named for their modes. It refuses to run as root.
start_pgbouncer() {
  local postgres_port=${PARLOR_TEST_POSTGRES_URL##*:} options=()
  local target="host=127.0.0.1 port=${postgres_port%/*} user=parlor dbname=postgres"
  cat >"$work/pgbouncer.ini" <<END
[databases]
session = $target pool_mode=session
transaction = $target pool_mode=transaction
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port[pgbouncer]}
unix_socket_dir =
auth_type = any
END
  if [ "$(id -u)" -eq 0 ]; then options=(--user postgres); fi
  start pgbouncer pgbouncer "${options[@]}" "$work/pgbouncer.ini"
  await "PgBouncer answers" "$(postgres_bin)/pg_isready" --dbname "$(pooled session)"
}

pooled() { echo "postgres://parlor@$(address pgbouncer)/$1"; }

# Each proxy leaves the certificate of its authority in SSL_CERT_FILE.
start_proxy() {
  "start_$1"
  export CURL_CA_BUNDLE=$SSL_CERT_FILE
  await "$1 answers" fetch --fail "$site/readyz"
}

start_caddy() {
  local options=(local_certs skip_install_trust "default_bind 127.0.0.1" "auto_https disable_redirects")
  start caddy env XDG_DATA_HOME="$work" XDG_CONFIG_HOME="$work" \
    PARLOR_DOMAIN="${site#https://}" PARLOR_NODES="$(address node1) $(address node2)" \
    CADDY_OPTIONS="$(printf '%s\n' "${options[@]}")" caddy run --config deploy/compose/Caddyfile
  export SSL_CERT_FILE=$work/caddy/pki/authorities/local/root.crt
}

start_nginx() {
  local new_certificate=(openssl req -x509 -days 1 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256) kind
  export SSL_CERT_FILE=$work/authority.pem
  {
    "${new_certificate[@]}" -subj /CN=authority -keyout "$work/authority.key" -out "$SSL_CERT_FILE"
    "${new_certificate[@]}" -subj /CN=localhost -keyout "$work/privkey.pem" -out "$work/fullchain.pem" \
      -CA "$SSL_CERT_FILE" -CAkey "$work/authority.key" \
      -addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE
  } 2>"$work/openssl.log" || fail "cannot make a certificate"
  {
    echo "daemon off; pid nginx.pid; events { worker_connections 16384; } http { access_log off;"
    for kind in client_body proxy fastcgi uwsgi scgi; do echo "${kind}_temp_path $kind;"; done
    # What an operator puts in: addresses and a certificate.
    sed -E "s/(server )127.0.0.1:8080(.*)/\1$(address node1)\2 \1$(address node2)\2/
      s/listen 80;/listen $(address http);/; s/listen 443 /listen $(address https) /
      s|/etc/letsencrypt/live/[^/]+|$work|" deploy/nginx.conf
    echo "}"
  } >"$work/nginx.conf"
  start nginx nginx -e stderr -p "$work" -c nginx.conf
}

# Takes the time between scrapes, which also limits how long one may take.
configure_prometheus() {
  sed "/scrape_interval/s/15s/$1/; /evaluation_interval/s/15s/1s/
    s|/run/secrets|$work|; s/node1:8080/$(address node1)/; s/node2:8080/$(address node2)/" \
    deploy/monitoring/prometheus.yml >"$work/prometheus.yml"
}

scrape_every() {
  configure_prometheus "$1"
  kill -HUP "${pid[prometheus]}"
}

start_prometheus() {
  parlor admin --url "$(address node1)" key Prometheus >"$work/parlor-key"
  cp deploy/monitoring/alerts.yml "$work"
  configure_prometheus 1s
  start prometheus prometheus --config.file "$work/prometheus.yml" \
    --storage.tsdb.path "$work/prometheus" --web.listen-address "$(address prometheus)"
}
