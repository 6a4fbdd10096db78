version: 1
products:
  # The server library of Loki, Mimir, Tempo and Cortex.
  - name: dskit
    source: >-
      Read: grafana/dskit, server/server.go (0682988); grafana/loki, pkg/server/internal_server.go
      (14b53ce); grafana/tempo, cmd/tempo/app/config.go and pkg/server/internal_server.go (ad33aa8). The
      default ports of Loki and Mimir are those of their public charts.
    when:
      setting:
        - server.http_listen_port
        - server.grpc_listen_port
        - server.http_tls_config
        - server.grpc_tls_config
        - --server.http-tls-cert-path
        - --server.grpc-tls-cert-path
    server:
      any:
        - image: [grafana/loki, grafana/mimir, grafana/tempo, grafana/promtail, grafana/pyroscope,
           grafana/enterprise-logs, grafana/enterprise-metrics, grafana/enterprise-traces,
           cortexproject/cortex, "bitnami*/grafana-loki", "bitnami*/grafana-mimir",
           "bitnami*/grafana-tempo", "bitnami*/promtail"]
        - command: [loki, mimir, tempo, cortex, promtail, pyroscope]
    ignoresVariables: true
    listeners:
      - role: web
        address: server.http_listen_port
        host: server.http_listen_address
        # Loki, Tempo from 2.8, Mimir, and the library's own default.
        defaultPort: [3100, 3200, 8080, 80]
        tls: {setting: [--server.http-tls-cert-path, server.http_tls_config.cert_file, server.http_tls_config.cert]}
        clientCertificate:
          setting: [--server.http-tls-client-auth, server.http_tls_config.client_auth_type]
          is: &demanding [RequireAndVerifyClientCert, RequireAnyClientCert, RequireClientCert]
        certificate: [--server.http-tls-cert-path, server.http_tls_config.cert_file]
        paths: [/ready, /metrics, /loki/, /services]
      - role: grpc
        address: server.grpc_listen_port
        defaultPort: 9095
        tls: {setting: [--server.grpc-tls-cert-path, server.grpc_tls_config.cert_file, server.grpc_tls_config.cert]}
        clientCertificate:
          setting: [--server.grpc-tls-client-auth, server.grpc_tls_config.client_auth_type]
          is: *demanding
      # Loki binds this to localhost unless it is given an address, Tempo to every interface.
      - role: health
        when:
          all:
            - {setting: internal_server.enable, is: true}
            - any: [{setting: internal_server.http_listen_address}, {image: [tempo, grafana-tempo]}]
        address: internal_server.http_listen_port
        host: internal_server.http_listen_address
        defaultPort: 3101
        tls:
          setting: [--internal-server.http-tls-cert-path, internal_server.http_tls_config.cert_file]
          default: false
        clientCertificate:
          setting: [--internal-server.http-tls-client-auth, internal_server.http_tls_config.client_auth_type]
          is: *demanding
        paths: [/ready]

  - name: grafana
    source: >-
      Read: grafana/grafana, conf/defaults.ini (0019dcc) and packaging/docker/run.sh (0775453).
    when: {image: [grafana, grafana-enterprise, grafana-oss]}
    server:
      image: [grafana/grafana, grafana/grafana-enterprise, grafana/grafana-oss, "bitnami*/grafana"]
    # The image's script fills a setting from the file that such a variable names.
    unread: {setting: [$GF_SERVER_PROTOCOL__FILE, $GF_SERVER_HTTP_PORT__FILE]}
    envPrefix: GF_
    listeners:
      - role: web
        when: {not: {setting: server.protocol, is: [socket, socket_h2]}}
        address: server.http_port
        host: server.http_addr
        defaultPort: 3000
        tls: {setting: server.protocol, is: [https, h2]}
        certificate: server.cert_file
        paths: [/api/health, /metrics]
