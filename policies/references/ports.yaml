version: 1
# What a port's name or number says by convention. A listener's settings count before any of it.
ports:
  # The first purpose that fits a name wins, so `http-metrics` is for metrics.
  purposes:
    - purpose: metrics
      source: &habit A habit of charts, which no upstream project defines.
      words: [metric, metrics, prom, prometheus, telemetry, exporter, monitoring]
    - purpose: health
      source: *habit
      words: [health, healthz, healthcheck, healthy, probe, probes, readiness, ready, readyz, liveness, live, livez, startup]
    - purpose: webhook
      source: *habit
      words: [webhook, webhooks, admission]
    - purpose: grpc
      source: *habit
      words: [grpc]
    - purpose: debug
      source: *habit
      words: [pprof, debug, profiler, profiling]
    - purpose: wire
      source: *habit
      words: [redis, memcache, memcached, db, sql, mysql, cql, postgres, postgresql, mongo, mongodb, amqp, amqps, kafka,
              gossip, memberlist, serf, serflan, serfwan, raft, peer, ldap, ldaps, mqtt, mqtts, smtp, ssh, transport,
              syslog, statsd, jmx, epmd]
    - purpose: wire
      source: "Read: the services file of Debian's netbase, for ms-sql-s, mysql, postgresql, amqp and redis."
      numbers: [1433, 3306, 5432, 5672, 6379]
    - purpose: wire
      source: The usual ports of MQTT, ZooKeeper, NATS, Cassandra, Kafka, memcached, Sentinel and MongoDB. Not checked against a registry.
      numbers: [1883, 2181, 4222, 9042, 9092, 11211, 26379, 27017]
    - purpose: admin
      source: *habit
      words: [admin, management, mgmt]
    - purpose: web
      source: *habit
      words: [http, https, web, websecure, ui, api, rest, dashboard, console, frontend]

  # A purpose's word still counts with one of these before or after it, as in `metricshttps`.
  affixes: {source: *habit, values: [http, https, port]}
  # These say only that a port is for HTTP, so they stand in for each other.
  genericWebWords: {source: *habit, values: [http, https, web]}
  # A port whose name has one of these words speaks TLS. `*` is any text.
  tlsWords: {source: *habit, values: ["https*", "*https", tls, ssl, secure, websecure]}
  # One that has none of those, but one of these, speaks plain text.
  plainWords: {source: *habit, values: [http]}
  # A flag, variable, volume or path that holds one of these may have to do with TLS.
  tlsStems: {source: *habit, values: [tls, ssl, cert, crt, pki, https, secure]}

  # These serve HTTP, with or without TLS.
  httpNumbers:
    source: "Read: the services file of Debian's netbase, for http and http-alt."
    values: [80, 8080]
  # These serve HTTPS.
  tlsNumbers: {source: *habit, values: [443, 6443, 8443, 9443]}
  # The ports of `http://` and `https://`. They show which of the two a caller means, and the first rules TLS out.
  schemeDefaults:
    source: "Read: the services file of Debian's netbase, for http and https."
    http: 80
    https: 443
  # The usual ports of an application's main listener. A probe on any other undeclared number may
  # well be calling a health listener's default port.
  mainNumbers: {source: *habit, values: [80, 443, 3000, 5000, 8000, 8080, 8443]}
