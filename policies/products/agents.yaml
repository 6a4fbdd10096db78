version: 1
products:
  - name: node-feature-discovery
    source: >-
      Read: kubernetes-sigs/node-feature-discovery, cmd/nfd-master/main.go, pkg/nfd-master/nfd-master.go
      and pkg/utils/tls.go (v0.14.0, 61afda1). By 76e6cc8 the certificate flags are gone.
    when:
      any: [{image: node-feature-discovery}, {command: nfd-master}]
    # One image holds the master and its clients.
    server: {command: nfd-master}
    listeners:
      # The worker takes the same flags as a client, and names the master with -server.
      - role: grpc
        when: {setting: --cert-file, not: {setting: --server}}
        address: --port
        defaultPort: 8080
        tls: {setting: --key-file}
        clientCertificate: {setting: --ca-file}
        certificate: --cert-file

  - name: falco
    source: >-
      Read: falcosecurity/falco, userspace/falco/configuration.cpp and webserver.cpp (1307474).
    when:
      setting: [webserver.k8s_healthz_endpoint, webserver.listen_port]
      all: [{setting: webserver.enabled, is: true}]
    server:
      any:
        - image: [falcosecurity/falco, falcosecurity/falco-no-driver, falcosecurity/falco-distroless]
        - command: [falco]
    # These override keys of the file.
    unread: {setting: [--o, --option]}
    listeners:
      - role: web
        address: webserver.listen_port
        host: webserver.listen_address
        defaultPort: 8765
        tls: {setting: webserver.ssl_enabled, is: true}
        certificate: webserver.ssl_certificate
        paths: [/healthz, /metrics]

  - name: argo-workflows
    source: >-
      Read: argoproj/argo-workflows, cmd/argo/commands/server.go (f016ad8). Older releases were not
      read, so only a stated --secure counts.
    # Clients set ARGO_SECURE too, to say how they reach the server.
    when:
      any:
        - image: [argocli, argo-workflow-cli]
        - {command: argo, setting: --auth-mode}
    server:
      any:
        - image: [argoproj/argocli, "bitnami*/argo-workflow-cli"]
        - command: [argo]
    # The short form of --secure.
    unread: {setting: --e}
    envPrefix: ARGO_
    listeners:
      - role: web
        when: {setting: --secure}
        address: [--p, --port]
        defaultPort: 2746
        tls: {setting: --secure, is: true}

  - name: opentelemetry-collector
    source: >-
      Read: open-telemetry/opentelemetry-collector-contrib, extension/healthcheckextension/config.go
      (0ec4f86), and open-telemetry/opentelemetry-collector, config/configtls/configtls.go (934999f).
    server:
      any:
        - image: [opentelemetry-collector, opentelemetry-collector-contrib, opentelemetry-collector-k8s]
        - command: [otelcol, otelcol-contrib, otelcol-k8s, otelcontribcol]
    unread: {setting: --set}
    listeners:
      # An extension that the service does not list never starts.
      - role: health
        when: {setting: service.extensions, lists: health_check}
        address: extensions.health_check.endpoint
        tls: {setting: extensions.health_check.tls.cert_file}
        clientCertificate: {setting: extensions.health_check.tls.client_ca_file}
        certificate: extensions.health_check.tls.cert_file
        paths: [/]

  - name: jaeger
    source: >-
      Read: jaegertracing/jaeger, cmd/internal/flags/admin.go, pkg/config/tlscfg/flags.go and
      options.go, and ports/ports.go (v1.62.0, 4b74462).
    when: {setting: admin.http.tls.enabled}
    server:
      image: [jaegertracing/all-in-one, jaegertracing/jaeger-agent, jaegertracing/jaeger-collector,
        jaegertracing/jaeger-ingester, jaegertracing/jaeger-query,
        jaegertracing/jaeger-remote-storage, "bitnami*/jaeger"]
    listeners:
      - role: health
        address: admin.http.host-port
        defaultPort: [14269, 14270, 14271, 16687, 17270]
        tls: {setting: admin.http.tls.enabled, is: true}
        clientCertificate: {setting: admin.http.tls.client-ca}
        certificate: admin.http.tls.cert

  - name: fleet
    source: >-
      Read: fleetdm/fleet, server/config/config.go (0050818).
    # Rancher's Fleet has the same image name, and Elastic's has FLEET_SERVER_CERT.
    when:
      any:
        - setting: [$FLEET_SERVER_TLS, $FLEET_SERVER_ADDRESS]
        - {image: fleet, setting: [server.tls, server.address, mysql.address]}
    server:
      image: [fleetdm/fleet]
    envPrefix: FLEET_
    configFile: [--config, --c]
    listeners:
      - role: web
        address: server.address
        defaultPort: 8080
        tls: {setting: server.tls, is: true, default: true}
        certificate: server.cert
        paths: [/healthz]

  - name: openfga
    source: >-
      Read: openfga/openfga, cmd/root.go, cmd/run/flags.go and pkg/server/config/config.go (da9354f).
    when:
      any: [{image: openfga}, {command: openfga}]
    server:
      any:
        - image: [openfga/openfga]
        - command: [openfga]
    envPrefix: OPENFGA_
    listeners:
      - role: grpc
        address: grpc.addr
        defaultPort: 8081
        tls: {setting: grpc.tls.enabled, is: true}
        certificate: grpc.tls.cert
      - role: web
        when: {not: {setting: http.enabled, is: false}}
        address: http.addr
        defaultPort: 8080
        tls: {setting: http.tls.enabled, is: true}
        certificate: http.tls.cert
        paths: [/healthz]
      - role: metrics
        when: {not: {setting: metrics.enabled, is: false}}
        address: metrics.addr
        defaultPort: 2112
        paths: [/metrics]

  - name: opentelemetry-operator
    source: >-
      Read: open-telemetry/opentelemetry-operator, internal/manifests/manifestutils/labels.go and
      internal/components/extensions/healthcheckv1.go (be89444). No operator was run.
