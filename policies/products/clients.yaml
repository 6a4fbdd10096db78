version: 1
products:
  - name: curl
    source: >-
      Run: curl 7.88.1, and its `--help all`.
    client:
      programs: [curl]
      elsewhere: [--unix-socket, --abstract-unix-socket, --connect-to, --resolve, -K, --config, -x, --proxy,
        --preproxy, --socks4, --socks4a, --socks5, --socks5-hostname]
      unverified: -k
  - name: wget
    source: >-
      Run: `wget --help` of GNU Wget 1.21.3. BusyBox's was not run.
    client:
      programs: [wget]
      elsewhere: [-e, --execute, --config, -i, --input-file]
      unverified: --no-check-certificate
  - name: grpc-health-probe
    source: >-
      Read: grpc-ecosystem/grpc-health-probe, main.go (b5fef77). It refuses -tls beside -spiffe or
      -alts.
    client:
      programs: [grpc_health_probe, grpc-health-probe]
      address: [-addr]
      tls: -tls
      securedBy: [-spiffe, -alts]
      unverified: -tls-no-verify
  - name: redis-cli
    source: >-
      Run: redis-cli 8.8.0, against a plain and a TLS port.
    client:
      programs: [redis-cli, valkey-cli]
      host: [-h]
      port: [-p]
      defaultPort: 6379
      elsewhere: [-s, -u, --cluster]
      tls: --tls
  - name: pg-isready
    source: >-
      Run: pg_isready 15.18, with variables and connection strings. A port in a connection string beats
      -p, and of two -p the last counts.
    client:
      programs: [pg_isready]
      host: [-h, --host]
      port: [-p, --port]
      defaultPort: 5432
      elsewhere: [PGPORT, PGHOST, PGHOSTADDR, PGSERVICE]
      connectionKeys: [host, hostaddr, port, service]
