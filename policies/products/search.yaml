version: 1
products:
  - name: elasticsearch
    source: >-
      Read: elastic/elasticsearch, XPackSettings.java (00f31c2). The transport.ssl twins concern another
      port. The default port is that of its public charts.
    when: {setting: [xpack.security.http.ssl.enabled, xpack.security.http.ssl.client_authentication]}
    server:
      any:
        - image: [elasticsearch/elasticsearch, library/elasticsearch, elastic/elasticsearch,
           "bitnami*/elasticsearch"]
        - command: [elasticsearch]
    listeners:
      - role: web
        address: http.port
        defaultPort: 9200
        tls:
          setting: xpack.security.http.ssl.enabled
          is: true
          not: {setting: xpack.security.enabled, is: false}
        clientCertificate: {setting: xpack.security.http.ssl.client_authentication, is: required}
        paths: [/_cluster/]

  - name: opensearch
    source: >-
      Read: opensearch-project/security, SSLConfigConstants.java, SslParameters.java and
      ConfigConstants.java (bb55e64). The default port and DISABLE_SECURITY_PLUGIN are those of its
      public chart.
    when:
      setting: plugins.security.ssl.http.enabled
      not:
        any: [{setting: plugins.security.disabled, is: true}, {setting: $DISABLE_SECURITY_PLUGIN, is: true}]
    server:
      any:
        - image: [opensearchproject/opensearch, "bitnami*/opensearch"]
        - command: [opensearch, opensearch-docker-entrypoint.sh]
    listeners:
      - role: web
        address: http.port
        defaultPort: 9200
        tls: {setting: plugins.security.ssl.http.enabled, is: true}
        clientCertificate: {setting: plugins.security.ssl.http.clientauth_mode, is: REQUIRE}
        paths: [/_cluster/]

  - name: kibana
    source: >-
      Read: elastic/kibana, packages/kbn-server-http-tools/src/ssl/ssl_config.ts (337fd94). OpenSearch
      Dashboards is taken to do the same. The default port is that of its public charts.
    when:
      any:
        - setting: server.ssl.clientAuthentication
        - {image: [kibana, kibana-oss, opensearch-dashboards], setting: server.ssl.enabled}
    server:
      any:
        - image: [kibana/kibana, kibana/kibana-oss, library/kibana, elastic/kibana, "bitnami*/kibana",
           opensearchproject/opensearch-dashboards, "bitnami*/opensearch-dashboards"]
        - command: [kibana, kibana-docker, opensearch-dashboards]
    listeners:
      - role: web
        address: server.port
        defaultPort: 5601
        tls: {setting: server.ssl.enabled, is: true}
        clientCertificate: {setting: server.ssl.clientAuthentication, is: required}
        certificate: server.ssl.certificate

  - name: qdrant
    source: >-
      Read: qdrant/qdrant, config/config.yaml, src/settings.rs, src/tonic/mod.rs and
      src/actix/certificate_helpers.rs (74f3e85).
    when:
      any: [{command: qdrant}, {image: qdrant}, {setting: $QDRANT__SERVICE__ENABLE_TLS}]
    server:
      any:
        - image: [qdrant/qdrant]
        - command: [qdrant]
    envPrefix: QDRANT__
    listeners:
      - role: web
        address: service.http_port
        host: service.host
        defaultPort: 6333
        tls: &tls {setting: service.enable_tls, is: true}
        clientCertificate: {setting: service.verify_https_client_certificate, is: true}
        certificate: tls.cert
        paths: [/, /healthz, /livez, /readyz, /metrics]
      - role: grpc
        address: service.grpc_port
        host: service.host
        defaultPort: 6334
        tls: *tls
        certificate: tls.cert
