version: 1
products:
  - name: nats
    source: >-
      Run: NATS 2.9.10.
      Read: nats-io/nats-server, server/opts.go, server/server.go and conf/lex.go (1787eee). The
      monitoring port never asks for a client certificate.
    reader: nats
    when:
      any: [{setting: lame_duck_duration}, {image: [nats, nats-server]}]
    server:
      any:
        - image: [library/nats, synadia/nats-server, "bitnami*/nats"]
        - command: [nats-server, gnatsd]
    unread: {setting: include}
    ignoresVariables: true
    listeners:
      - role: health
        address: [--ms, https_port, https]
        tls: {always: true}
        certificate: tls.cert_file
        pathPrefix: http_base_path
        paths: [/, /healthz, /varz]
      - role: health
        address: [--m, http_port, monitor_port, http]
        tls: {always: false}
        pathPrefix: http_base_path
        paths: [/, /healthz, /varz]

  - name: rabbitmq
    source: >-
      Run: RabbitMQ 4.2.5. A port that no setting names depends on the plugins, and is left out.
    ignoresVariables: true
    when:
      any: [{image: rabbitmq}, {command: rabbitmq-server}]
    server:
      any: [{image: library/rabbitmq}, {command: rabbitmq-server}]
    listeners:
      - role: wire
        # A second listener has another name than `default`.
        when: {setting: &amqp listeners.tcp.default}
        address: *amqp
        defaultPort: 5672
        tls: {always: false}
      - role: web
        when: {setting: &management management.tcp.port}
        address: *management
        host: management.tcp.ip
        defaultPort: 15672
        tls: {always: false}
      - role: metrics
        when: {setting: &metrics prometheus.tcp.port}
        address: *metrics
        host: prometheus.tcp.ip
        defaultPort: 15692
        tls: {always: false}

  - name: redpanda
    source: >-
      Read: redpanda-data/redpanda, src/v/config/node_config.cc, endpoint_tls_config.h and tls_config.cc
      (1c6cff3).
    when: {setting: redpanda.admin}
    server:
      any:
        - image: [redpandadata/redpanda, redpandadata/redpanda-unstable, vectorized/redpanda]
        - command: [redpanda]
    unread: {setting: --set}
    listeners:
      - role: web
        each: redpanda.admin
        join: redpanda.admin_api_tls
        address: .port
        host: .address
        tls: {setting: .enabled, is: true}
        clientCertificate: {setting: .require_client_auth, is: true}
        certificate: .cert_file
        paths: [/v1/status/]

  - name: pulsar-proxy
    source: >-
      Read: apache/pulsar, conf/proxy.conf (00a31a0) and docker/pulsar/scripts/apply-config-from-env.py
      (0fa7cc7, and a later stored copy for PULSAR_PREFIX_).
    when:
      setting: [$PULSAR_PREFIX_webServicePort, webServicePort, $PULSAR_PREFIX_webServicePortTls, webServicePortTls]
      any: [{image: [pulsar, pulsar-all]}, {command: pulsar}]
    server:
      command: pulsar
      # Variables count only once this script has copied them into the file.
      any:
        - command: apply-config-from-env.py
        - not: {setting: [$PULSAR_PREFIX_webServicePort, $webServicePort, $PULSAR_PREFIX_webServicePortTls, $webServicePortTls]}
    listeners:
      - role: web
        address: [$PULSAR_PREFIX_webServicePort, webServicePort]
        tls: {always: false}
        paths: &paths [/status.html, /metrics]
      - role: web
        address: [$PULSAR_PREFIX_webServicePortTls, webServicePortTls]
        tls: {always: true}
        clientCertificate: &client
          any:
            - {setting: [$PULSAR_PREFIX_tlsClientAuthMode, tlsClientAuthMode], is: REQUIRE}
            - {setting: [$PULSAR_PREFIX_tlsRequireTrustedClientCertOnConnect, tlsRequireTrustedClientCertOnConnect], is: true}
        certificate: &certificate [$PULSAR_PREFIX_tlsCertificateFilePath, tlsCertificateFilePath]
        paths: *paths
      - role: wire
        address: [$PULSAR_PREFIX_servicePort, servicePort]
        tls: {always: false}
      - role: wire
        address: [$PULSAR_PREFIX_servicePortTls, servicePortTls]
        tls: {always: true}
        clientCertificate: *client
        certificate: *certificate
