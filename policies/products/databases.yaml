version: 1
products:
  - name: redis
    source: >-
      Run: Redis 8.8.0, which ignores REDIS_PORT and PORT, keeps 6379 open beside --tls-port, and
      there demands a certificate by default. Read: bitnami/containers,
      bitnami/redis/7.4/debian-12/rootfs/opt/bitnami/scripts/redis-env.sh (19bf07d), and stored copies
      of libredis.sh. Valkey is taken to do the same.
    reader: directives
    ignoresVariables: true
    when:
      any:
        - command: [redis-server, valkey-server]
        - image: [redis, valkey, redis-cluster, valkey-cluster, redis-stack-server]
          not: {command: [redis-cli, valkey-cli]}
      # A sentinel has another default port.
      not:
        any: [{command: [redis-sentinel, valkey-sentinel]}, {setting: --sentinel}]
    server:
      any:
        - command: [redis-server, valkey-server]
        - image: [library/redis, valkey/valkey, redis/redis-stack-server]
        - image: &bitnami ["bitnami*/redis", "bitnami*/redis-cluster", "bitnami*/valkey", "bitnami*/valkey-cluster"]
    unread: {setting: [include, $REDIS_EXTRA_FLAGS, $VALKEY_EXTRA_FLAGS, $REDIS_ARGS]}
    listeners:
      - role: wire
        address: port
        tls: {always: false}
      - role: wire
        address: tls-port
        tls: {always: true}
        clientCertificate: {not: {setting: tls-auth-clients, is: ["no", optional]}}
        certificate: tls-cert-file
      # A file that is out of sight may have put TLS on the default port.
      - role: wire
        when:
          not:
            any:
              - setting: port
              - {setting: tls-port, is: 6379}
              # Only Bitnami's scripts read the variables below.
              - &scripted
                image: *bitnami
                not: {command: [redis-server, valkey-server]}
        defaultPort: 6379
      - role: wire
        when:
          all: [*scripted]
          not:
            any:
              - setting: port
              - &secure {setting: [$REDIS_TLS_ENABLED, $VALKEY_TLS_ENABLED], is: true}
        address: &plain [$REDIS_PORT_NUMBER, $VALKEY_PORT_NUMBER, $REDIS_PORT, $VALKEY_PORT]
        defaultPort: 6379
        # Older images read these, and so do the scripts of Bitnami's chart. Newer images do not.
        unread: &older
          setting: [$REDIS_PORT, $VALKEY_PORT]
          not: {setting: [$REDIS_PORT_NUMBER, $VALKEY_PORT_NUMBER]}
      - role: wire
        when:
          all: [*scripted, *secure]
          not: {setting: [port, tls-port]}
        address: &secured [$REDIS_TLS_PORT_NUMBER, $VALKEY_TLS_PORT_NUMBER, $REDIS_TLS_PORT, $VALKEY_TLS_PORT]
        defaultPort: 6379
        tls: {always: true}
        clientCertificate: {not: {setting: [$REDIS_TLS_AUTH_CLIENTS, $VALKEY_TLS_AUTH_CLIENTS], is: ["no", optional]}}
        certificate: [$REDIS_TLS_CERT_FILE, $VALKEY_TLS_CERT_FILE]
      # The image's own entrypoint closes the plain port only if both ports are the default.
      - role: wire
        when:
          all: [*scripted, *secure]
          any:
            - not: {setting: *plain, is: 6379, default: true}
            - not: {setting: *secured, is: 6379, default: true}
          not:
            any: [{setting: [port, tls-port]}, {command: [bash, sh]}]
        address: *plain
        defaultPort: 6379
        unread: *older

  - name: postgresql
    source: >-
      Run: PostgreSQL 18.6.
      Read: `postgres --help` and postgresql.conf.sample of PostgreSQL 15.18, and bitnami/containers,
      bitnami/postgresql/16/debian-11/rootfs/opt/bitnami/scripts/postgresql-env.sh (30d759a).
    reader: directives
    ignoresVariables: true
    when:
      image: [postgres, postgresql, postgresql-repmgr, postgis, pgvector, timescaledb]
      # The same image serves as a client.
      not: {command: [psql, pg_isready, pg_dump, pg_dumpall, pg_restore, pg_basebackup]}
    server:
      any:
        - command: postgres
        - image: [library/postgres, postgis/postgis, pgvector/pgvector, timescale/timescaledb]
        - image: &bitnami-postgresql ["bitnami*/postgresql", "bitnami*/postgresql-repmgr"]
    unread: {setting: [include, include_dir, include_if_exists]}
    listeners:
      # TLS is agreed inside the protocol, on the same port.
      - role: wire
        when: {not: {image: *bitnami-postgresql}}
        address: [--p, port, $PGPORT]
        defaultPort: 5432
      - role: wire
        when: {image: *bitnami-postgresql}
        address: [--p, port, $POSTGRESQL_PORT_NUMBER, $POSTGRES_PORT_NUMBER]
        defaultPort: 5432

  - name: cockroachdb
    source: >-
      Read: cockroachdb/cockroach, pkg/server/server_http.go (01f20e7), and excerpts of its flags and
      their tests. --port and the default ports are those of its public chart.
    when:
      any: [{image: [cockroach, cockroach-unstable]}, {command: cockroach}]
      # The same program is the client.
      not: {setting: [--host, --url, --execute]}
    server:
      any:
        - image: [cockroachdb/cockroach, cockroachdb/cockroach-unstable]
        - command: [cockroach]
    listeners:
      - role: web
        when: &insecure {setting: --insecure, is: true}
        address: &http [--http-port, --http-addr]
        defaultPort: 8080
        tls: {always: false}
        paths: &paths [/health, /_status/vars, /_admin/v1/health]
      # A secure node takes both: it answers /health in plain text and redirects the rest to TLS.
      - role: web
        when: {not: *insecure}
        address: *http
        defaultPort: 8080
        tls: {always: true}
        alsoPlain: {always: true}
        certificate: --certs-dir
        paths: *paths
      - role: wire
        address: [--port, --listen-addr]
        defaultPort: 26257
      - role: wire
        address: --sql-addr
