# docs/operations/deploying.md has the steps. There is no default password.
name: croupier

x-croupier: &croupier
  build: .
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  volumes: ["keys:/var/lib/croupier"]

services:
  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_DB: casino
      POSTGRES_USER: croupier_owner
      POSTGRES_PASSWORD: ${OWNER_PASSWORD:?set OWNER_PASSWORD in .env}
      POSTGRES_INITDB_ARGS: --data-checksums
      SERVICE_PASSWORD: ${SERVICE_PASSWORD:?set SERVICE_PASSWORD in .env}
    volumes:
      - data:/var/lib/postgresql/data
      - ./deploy/service_login.sql:/docker-entrypoint-initdb.d/service_login.sql:ro
    healthcheck:
      # Over TCP, since the server that runs during the first set-up has only a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=croupier_owner, --dbname=casino]
      interval: 5s
      retries: 24

  # Only this step knows the owner's password.
  migrate:
    <<: *croupier
    command:
      - sh
      - -ec
      - >-
        croupier db migrate;
        croupier db admit croupier_service --role application --all-venues;
        croupier db admit croupier_service --role casework --all-venues
    environment:
      CROUPIER_DATABASE_URL: postgresql://croupier_owner@database/casino
      PGPASSWORD: ${OWNER_PASSWORD:?set OWNER_PASSWORD in .env}
    healthcheck:
      disable: true
    depends_on:
      database:
        condition: service_healthy

  service:
    <<: *croupier
    restart: unless-stopped
    stop_grace_period: 1m
    environment:
      CROUPIER_DATABASE_URL: postgresql://croupier_service@database/casino
      # With several venues, set this in .env to the one to serve.
      CROUPIER_VENUE:
      # To have checkpoints cosigned, set this in .env to a policy file's path in the container.
      CROUPIER_WITNESSES:
      PGPASSWORD: ${SERVICE_PASSWORD:?set SERVICE_PASSWORD in .env}
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/readyz')"]
      interval: 10s
      timeout: 5s
      start_period: 30s
    depends_on:
      migrate:
        condition: service_completed_successfully

volumes:
  data:
  keys:
