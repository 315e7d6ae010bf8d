# Two nodes behind TLS, with daily backups. Run ./configure first; see docs/deploying.md.
name: parlor

x-service: &service
  restart: unless-stopped
  logging: { driver: local }

x-parlor: &parlor
  <<: *service
  image: parlor
  pull_policy: never
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    PARLOR_DATABASE_URL: postgres://parlor:${POSTGRES_PASSWORD:?run ./configure}@postgres/parlor
    PARLOR_REDIS_URL: redis://redis
    PARLOR_OPERATOR_TOKEN: ${PARLOR_OPERATOR_TOKEN:?run ./configure}
    # The nodes publish no port, so only this file's services reach them.
    PARLOR_PUBLIC_URL: https://${PARLOR_DOMAIN:?run ./configure}
    PARLOR_TRUSTED_PROXY: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
    PARLOR_LOG_FORMAT: json

x-open-files: &open-files
  nofile: 131072

x-node: &node
  <<: *parlor
  ulimits: *open-files
  # Closing sockets and saving take at most 29 seconds.
  stop_grace_period: 35s
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

services:
  node1:
    <<: *node
    build: { context: ../.., dockerfile: deploy/Dockerfile }

  node2: *node

  proxy:
    <<: *service
    image: caddy:2.11-alpine
    ports: ["80:80", "443:443", "443:443/udp"]
    ulimits: *open-files
    environment:
      PARLOR_DOMAIN: ${PARLOR_DOMAIN:?run ./configure}
      PARLOR_NODES: node1:8080 node2:8080
      CADDY_OPTIONS: ${CADDY_OPTIONS:-}
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "443"]
      interval: 5s

  postgres:
    <<: *service
    image: postgres:17-alpine
    shm_size: 256m
    environment:
      POSTGRES_USER: parlor
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run ./configure}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, which the image keeps closed until it has made the database.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, parlor]
      interval: 5s
      start_period: 60s

  redis:
    <<: *service
    image: redis:7-alpine
    # It holds nothing that the nodes cannot rebuild.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  backup:
    <<: *parlor
    entrypoint: [sh, -ec]
    command: ["while :; do /usr/local/lib/parlor/rotate-backups /backups; sleep 1d; done"]
    volumes: ["backups:/backups"]
    depends_on:
      node1: { condition: service_healthy }
    healthcheck:
      test: [CMD-SHELL, "find /backups -name 'parlor-*.backup' -mmin -1500 | grep -q ."]
      start_period: 1h

  prometheus:
    <<: *service
    profiles: [monitoring]
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    secrets: [parlor-key]
    volumes:
      - ../monitoring/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ../monitoring/alerts.yml:/etc/prometheus/alerts.yml:ro
      - prometheus:/prometheus
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:9090/-/ready"]
      interval: 5s
      start_period: 60s

  grafana:
    <<: *service
    profiles: [monitoring]
    image: grafana/grafana:12.1.0
    ports: ["127.0.0.1:3000:3000"]
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?run ./configure}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/parlor.json
    volumes:
      - ../monitoring/dashboard.json:/etc/grafana/parlor.json:ro
      - ../monitoring/datasource.yml:/etc/grafana/provisioning/datasources/parlor.yml:ro
      - grafana:/var/lib/grafana
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:3000/api/health"]
      interval: 5s
      start_period: 60s

secrets:
  parlor-key: { environment: PARLOR_KEY }

volumes:
  backups:
  certificates:
  grafana:
  postgres:
  prometheus:
