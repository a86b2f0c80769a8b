# docs/deployment.md says how to start it. Settings and secrets come from .env, beside this file.
name: polyseme

x-build: &build
  context: ..
  dockerfile: docker/Dockerfile
  args: &build-arguments
    SPACY_PIPELINES: ${SPACY_PIPELINES:-}
    TORCH_INDEX: ${TORCH_INDEX:-}

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local

x-polyseme: &polyseme
  <<: *service
  build: *build
  init: true
  cap_drop: [ALL]
  env_file: .env
  environment:
    POLYSEME_URL: ${POLYSEME_URL:-http://127.0.0.1:8000}
    POLYSEME_SECRET_KEY: ${POLYSEME_SECRET_KEY:?put it in docker/.env}
    POLYSEME_STORAGE_OPTIONS: '{"location": "/files"}'
    POLYSEME_LOG_FORMAT: ${POLYSEME_LOG_FORMAT:-json}
    DATABASE_URL: postgres://polyseme:${POSTGRES_PASSWORD:?put it in docker/.env}@postgres:5432/polyseme
    CELERY_BROKER_URL: redis://redis:6379/0
  volumes: [files:/files, models:/models]
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

x-health: &health
  interval: 30s
  timeout: 20s
  retries: 3
  start_period: 2m

services:
  web:
    <<: *polyseme
    command: [polyseme, web, --bind, "0.0.0.0:8000", --processes, "${WEB_PROCESSES:-2}"]
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      <<: *health
      test:
        - CMD
        - python
        - -c
        - |
          from http.client import HTTPConnection
          server = HTTPConnection("127.0.0.1:8000")
          server.request("GET", "/healthz")
          raise SystemExit(server.getresponse().status != 200)

  worker:
    <<: *polyseme
    command: [polyseme, worker, --queue, default]
    healthcheck:
      <<: *health
      test: [CMD, polyseme, worker, --queue, default, --check]

  cpu-worker:
    <<: *polyseme
    command: [polyseme, worker, --queue, models]
    healthcheck:
      <<: *health
      test: [CMD, polyseme, worker, --queue, models, --check]

  gpu-worker:
    <<: *polyseme
    profiles: [gpu]
    build:
      <<: *build
      args:
        <<: *build-arguments
        TORCH_INDEX: ${GPU_TORCH_INDEX:-}
    command: [polyseme, worker, --gpu]
    healthcheck:
      <<: *health
      test: [CMD, polyseme, worker, --gpu, --check]
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: 1, capabilities: [gpu]}

  postgres:
    <<: *service
    image: postgres:17
    environment:
      POSTGRES_USER: polyseme
      POSTGRES_DB: polyseme
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put it in docker/.env}
    volumes: [database:/var/lib/postgresql/data]
    shm_size: 256mb
    healthcheck:
      <<: *health
      interval: 5s
      # Over TCP, which the image's first, temporary server does not listen on.
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, polyseme]

  redis:
    <<: *service
    image: redis:7
    # Nothing is saved: workers send again, from the database, any message that is lost.
    command: [redis-server, --save, "", --appendonly, "no"]
    user: redis
    healthcheck:
      <<: *health
      interval: 5s
      test: [CMD, redis-cli, -p, "6379", ping]

volumes:
  database:
  files:
  models:
