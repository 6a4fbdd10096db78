version: 1
products:
  - name: exporter-toolkit
    source: >-
      Run: Prometheus 2.34.0 and node-exporter 1.5.0.
      Read: prometheus/exporter-toolkit, web/tls_config.go, web/handler.go and web/kingpinflag/flag.go
      (19a7c2d). The default ports are those of public charts.
    when:
      setting: [--web.listen-address, --web.config.file, --web.config]
      # These mark prometheus-operator-server and kafka-exporter, which have TLS settings of their own.
      not: {setting: [--web.enable-tls, --server.tls.enabled]}
    # Without the library's flag for the address, only the image tells which port is meant.
    server:
      any:
        - setting: --web.listen-address
        - image: [prometheus/prometheus, prometheus/alertmanager, prometheus/pushgateway, prometheus/node-exporter,
            prom/prometheus, prom/alertmanager, prom/pushgateway, prom/node-exporter]
    listFlags: --web.listen-address
    configFile: [--web.config.file, --web.config]
    listeners:
      - address: --web.listen-address
        # Prometheus, Pushgateway, Alertmanager and node-exporter.
        defaultPort: [9090, 9091, 9093, 9100]
        orSolePort: true
        tls: &tls
          setting: [tls_server_config.cert_file, tls_server_config.cert]
        clientCertificate: &client
          setting: tls_server_config.client_auth_type
          is: [RequireAndVerifyClientCert, RequireAnyClientCert, RequireClientCert]
        password: &password {setting: basic_auth_users}
        certificate: tls_server_config.cert_file
        paths: [/, /metrics, /-/]

  - name: route-prefix
    source: >-
      Run: Prometheus 2.34.0, Alertmanager 0.25.0 and Pushgateway 1.5.1. Thanos has flags of these names too,
      and leaves its health paths where they are.
    when:
      any:
        - image: [prometheus, alertmanager, pushgateway]
        - command: [prometheus, alertmanager, pushgateway]
      setting: &prefix [--web.route-prefix, --web.external-url]
    server:
      any:
        - image: [prometheus/prometheus, prometheus/alertmanager, prometheus/pushgateway, prom/prometheus,
            prom/alertmanager, prom/pushgateway, "bitnami*/prometheus", "bitnami*/alertmanager", "bitnami*/pushgateway"]
        - command: [prometheus, alertmanager, pushgateway]
    listeners:
      - &prefixed
        when: {any: [{image: prometheus}, {command: prometheus}]}
        address: --web.listen-address
        defaultPort: 9090
        pathPrefix: *prefix
        redirectsRoot: true
        paths: [/, /metrics, /-/]
      - <<: *prefixed
        when: {any: [{image: alertmanager}, {command: alertmanager}]}
        defaultPort: 9093
      - <<: *prefixed
        when: {any: [{image: pushgateway}, {command: pushgateway}]}
        defaultPort: 9091
        redirectsRoot: false

  - name: kafka-exporter
    source: >-
      Read: danielqsj/kafka_exporter, kafka_exporter.go (953e2f1). Its --tls.* flags are for the
      connection to the brokers.
    when:
      any: [{image: kafka-exporter}, {command: kafka_exporter}, {setting: --kafka.server}]
    server:
      any:
        - image: [danielqsj/kafka-exporter, "bitnami*/kafka-exporter"]
        - command: kafka_exporter
    listeners:
      - address: --web.listen-address
        defaultPort: 9308
        tls: {setting: --server.tls.enabled, is: true, default: false}
        clientCertificate: {setting: --server.tls.mutual-auth-enabled, is: true}
        certificate: --server.tls.cert-file
        paths: [/healthz, /metrics]

  - name: thanos
    source: >-
      Read: thanos-io/thanos, cmd/thanos/config.go, pkg/tls/options.go and pkg/server/http/http.go
      (e103a81).
    when:
      any:
        - setting: [--http.config, --grpc-server-tls-cert]
        - any: [{image: thanos}, {command: thanos}]
          setting: [--http-address, --grpc-address]
    server:
      any:
        - image: [thanos/thanos, thanosio/thanos, "bitnami*/thanos"]
        - command: [thanos]
    configFile: --http.config
    listeners:
      - role: web
        address: --http-address
        defaultPort: 10902
        tls: *tls
        clientCertificate: *client
        password: *password
        certificate: tls_server_config.cert_file
        paths: [/-/, /metrics]
      - role: grpc
        address: --grpc-address
        defaultPort: 10901
        tls: {setting: --grpc-server-tls-cert}
        clientCertificate: {setting: --grpc-server-tls-client-ca}
        certificate: --grpc-server-tls-cert

  - name: kube-state-metrics
    source: >-
      Read: kubernetes/kube-state-metrics, pkg/options/options.go and pkg/app/server.go (c92fe0c). Both
      ports serve with one exporter-toolkit file, and /readyz is on the telemetry port alone.
    when:
      any: [{image: kube-state-metrics}, {setting: --telemetry-host}]
    server:
      any:
        - image: [kube-state-metrics]
        - command: [kube-state-metrics]
    # That file overrides the flags.
    unread: {setting: --config}
    configFile: --tls-config
    listeners:
      - address: --port
        host: --host
        defaultPort: 8080
        tls: *tls
        clientCertificate: *client
        password: *password
        certificate: tls_server_config.cert_file
        paths: [/healthz, /livez]
      - address: --telemetry-port
        host: --telemetry-host
        defaultPort: 8081
        tls: *tls
        clientCertificate: *client
        password: *password
        certificate: tls_server_config.cert_file
        paths: [/readyz]

  - name: prometheus-operator
    source: >-
      Read: prometheus-operator/prometheus-operator, pkg/prometheus/promcfg.go,
      pkg/alertmanager/statefulset.go and pkg/operator/config_reloader.go (v0.61.1, v0.93.0). An
      override's handler wins from v0.91.0 (pkg/k8s/merge.go, 5880344f9); the reloader has its port
      from v0.43.0 (dcf34c55b), and shares the web config from v0.71.0 (dc0e71c0d).
    installed:
      image: prometheus-operator
      imageArgument: --prometheus-config-reloader=
      crdAnnotation: operator.prometheus.io/version

  - name: prometheus-operator-server
    source: >-
      Read: prometheus-operator/prometheus-operator, pkg/server/server.go, cmd/operator/main.go and
      cmd/admission-webhook/main.go (6adcebc).
    when: {setting: --web.enable-tls}
    server:
      image: [prometheus-operator/prometheus-operator, prometheus-operator/admission-webhook,
        coreos/prometheus-operator, "bitnami*/prometheus-operator"]
    listeners:
      - address: --web.listen-address
        tls: {setting: --web.enable-tls, is: true}
        certificate: --web.cert-file
        defaultCertificate: /etc/tls/private/tls.crt
        paths: [/healthz, /metrics]
      # It demands a certificate only if that file exists, which a render seldom shows.
      - when: {setting: --web.client-ca-file}
        address: --web.listen-address
        clientCertificate: {setting: --web.client-ca-file}
        unread: {always: true}
