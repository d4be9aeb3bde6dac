# Podium on PostgreSQL and Redis. Settings go into a file called .env; see docs/deployment.md.
name: podium

x-podium: &podium
  build: .
  init: true
  restart: unless-stopped
  env_file:
    - path: .env
      required: false
  environment:
    DATABASE_URL: postgres://podium@db:5432/podium
    PGPASSFILE: /secrets/pgpass
    REDIS_URL: redis://redis:6379/0
    PODIUM_DATA_DIR: /data
    PODIUM_LOG_FORMAT: json
    PODIUM_LOG_LEVEL: ${PODIUM_LOG_LEVEL:-info}
  volumes:
    - data:/data
    - secrets:/secrets:ro
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_healthy
  logging:
    driver: local

services:
  secrets:
    build: .
    command: [python, /deploy/make_secrets.py, /secrets]
    volumes:
      - secrets:/secrets

  db:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: podium
      POSTGRES_PASSWORD_FILE: /secrets/database_password
    volumes:
      - database:/var/lib/postgresql/data
      - secrets:/secrets:ro
    depends_on:
      secrets:
        condition: service_completed_successfully
    healthcheck:
      # Over TCP, because the server that sets up a new database listens only on a socket file.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, podium]
      interval: 3s
      retries: 40

  redis:
    image: redis:7
    restart: unless-stopped
    # It needs no disk: the database is the queue of record.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 3s
      retries: 20

  migrate:
    <<: *podium
    command: [podium, migrate]
    restart: "no"
    depends_on:
      db:
        condition: service_healthy

  web:
    <<: *podium
    command: [podium, web, --bind, "0.0.0.0:8000"]
    ports:
      - ${PODIUM_BIND:-127.0.0.1:8000}:8000
    healthcheck:
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      timeout: 8s
      start_period: 30s

  worker:
    <<: *podium
    command: [podium, worker, scoring]
    healthcheck: &can-work
      test: [CMD, podium, doctor, --only, database, disk, broker]
      interval: 60s
    deploy:
      replicas: ${PODIUM_SCORING_WORKERS:-2}

  slow-worker:
    <<: *podium
    command: [podium, worker, slow]
    healthcheck: *can-work

  beat:
    <<: *podium
    command: [podium, beat]
    healthcheck:
      test: [CMD, podium, doctor, --only, scheduler]
      interval: 60s

  caddy:
    image: caddy:2
    profiles: [tls]
    restart: unless-stopped
    command: [caddy, reverse-proxy, --from, "${PODIUM_URL:-https://localhost}", --to, "web:8000"]
    ports:
      - 80:80
      - 443:443
    volumes:
      - certificates:/data
    depends_on:
      web:
        condition: service_healthy

volumes:
  certificates:
  data:
  database:
  secrets:
