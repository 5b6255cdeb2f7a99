# echo "POSTGRES_PASSWORD='$(openssl rand -hex 24)'" > .env && docker compose up --detach
# Compose expands $name in .env, so put a value that holds a $ in single quotes: POSTGRES_PASSWORD='pa$word'
# Any CASTSEARCH_* setting can go in .env too. docs/reference/deployment.md says more.
name: castsearch

x-program: &program
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 20s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file:
    - path: .env
      required: false

x-settings: &settings
  CASTSEARCH_DATABASE_URL: ${CASTSEARCH_DATABASE_URL:-postgresql://castsearch@database/castsearch}
  # Not part of the address, so it needs no percent-encoding.
  PGPASSWORD: &password ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}

x-archive: &archive
  <<: *program
  depends_on:
    database:
      condition: service_healthy
  volumes:
    - data:/data
    - audio:/audio
    - models:/models
    - backups:/backups

x-dask: &dask
  <<: *program
  profiles: [dask]
  environment:
    # These are in .env, but the cluster never touches the database or the site.
    POSTGRES_PASSWORD: ""
    CASTSEARCH_DATABASE_URL: ""
    CASTSEARCH_TOKEN: ""
  healthcheck:
    disable: true

services:
  web:
    <<: *archive
    command: [castsearch, serve, --host, 0.0.0.0, --port, "8000", --workers, "${WEB_WORKERS:-1}"]
    environment:
      <<: *settings
      CASTSEARCH_SYNC_MINUTES: "0"
      # The container cannot tell that its port is published on loopback, so this turns the Host check on.
      CASTSEARCH_ALLOWED_HOSTS: ${CASTSEARCH_ALLOWED_HOSTS:-localhost}
      # A proxy on the host reaches the container from Docker's own network.
      CASTSEARCH_TRUSTED_PROXIES: ${CASTSEARCH_TRUSTED_PROXIES:-172.16.0.0/12 192.168.0.0/16}
    ports:
      - 127.0.0.1:${WEB_PORT:-8000}:8000

  sync:
    <<: *archive
    command: [castsearch, sync, --every, "${CASTSEARCH_SYNC_MINUTES:-30}"]
    environment: *settings
    healthcheck:
      disable: true

  database:
    image: postgres:17.6-bookworm
    restart: unless-stopped
    environment:
      POSTGRES_USER: castsearch
      POSTGRES_PASSWORD: *password
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, castsearch]
      interval: 5s
      retries: 24
    volumes:
      - database:/var/lib/postgresql/data

  # With CASTSEARCH_DASK_SCHEDULER=tcp://scheduler:8786 in .env: docker compose --profile dask up --detach
  scheduler:
    <<: *dask
    command: [dask, scheduler, --port, "8786", --no-dashboard]

  worker:
    <<: *dask
    command: [dask, worker, "tcp://scheduler:8786", --no-dashboard]
    depends_on: [scheduler]
    volumes:
      - audio:/audio:ro
      - models:/models

volumes:
  audio:
  backups:
  data:
  database:
  models:
