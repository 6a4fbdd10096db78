version: 1
products:
  - name: keycloak
    source: >-
      Read: keycloak/keycloak, HttpOptions.java (006aea3), ManagementOptions.java (1274cb8) and
      ManagementPropertyMappers.java (07f531b).
      The management port is that of its public charts.
    when: {setting: [https-client-auth, https-management-client-auth, https-certificate-file, https-key-store-file]}
    server:
      any:
        - image: [keycloak/keycloak, "bitnami*/keycloak"]
        - command: [kc.sh]
    # Client authentication and the health paths are then fixed when the image is built.
    unread: {setting: --optimized}
    envPrefix: KC_
    listeners:
      - role: web
        when: {not: {setting: http-enabled, is: false}}
        address: --http-port
        tls: {always: false}
      - role: web
        address: https-port
        defaultPort: 8443
        tls: {always: true}
        clientCertificate: {setting: https-client-auth, is: required}
        certificate: https-certificate-file
      # The management port inherits TLS and client authentication unless it has its own.
      - role: health
        # Either setting moves the health paths to the main port.
        when:
          not:
            any:
              - {setting: legacy-observability-interface, is: true}
              - {setting: http-management-health-enabled, is: false}
        address: http-management-port
        defaultPort: 9000
        # It only opens for health or metrics, which the image may have been built with.
        unread:
          not:
            any: [{setting: health-enabled, is: true}, {setting: metrics-enabled, is: true}]
        tls:
          setting: [https-management-certificate-file, https-management-key-store-file, https-certificate-file, https-key-store-file]
          not: {setting: http-management-scheme, is: http}
        clientCertificate: {setting: [https-management-client-auth, https-client-auth], is: required}
        certificate: [https-management-certificate-file, https-certificate-file]
        pathPrefix: [http-management-relative-path, http-relative-path]
        paths: [/health, /metrics]

  - name: spring-boot
    source: >-
      Read: spring-projects/spring-boot, Ssl.java and ManagementWebServerFactoryCustomizer.java
      (c329ffa). Any management.server.ssl key replaces the inherited settings whole.
    when:
      setting: [server.ssl.client-auth, server.ssl.key-store, server.ssl.bundle, server.ssl.certificate-private-key, management.server.port, $SERVER_SSL_CERTIFICATE]
      # These have server.ssl keys of their own, and another default port.
      not: {image: [kibana, kibana-oss, opensearch-dashboards]}
    # No image or command tells such an application, and its jar holds settings that are not read.
    server: {always: false}
    profilePrefix: application-
    activeProfiles: spring.profiles.active
    settingsInImage: true
    listeners:
      - role: web
        address: server.port
        defaultPort: 8080
        tls: &tls
          setting: [server.ssl.key-store, server.ssl.certificate, server.ssl.bundle, server.ssl.client-auth]
          not: {setting: server.ssl.enabled, is: false}
        clientCertificate: &client {setting: server.ssl.client-auth, is: need}
        certificate: [server.ssl.certificate, server.ssl.key-store]
      - role: health
        when:
          not:
            setting: &own
              - management.server.ssl.enabled
              - management.server.ssl.key-store
              - management.server.ssl.certificate
              - management.server.ssl.bundle
              - management.server.ssl.client-auth
        address: management.server.port
        host: management.server.address
        tls: *tls
        clientCertificate: *client
        certificate: [server.ssl.certificate, server.ssl.key-store]
        paths: [/actuator]
      - role: health
        when: {setting: *own}
        address: management.server.port
        host: management.server.address
        tls: {not: {setting: management.server.ssl.enabled, is: false}}
        clientCertificate: {setting: management.server.ssl.client-auth, is: need}
        certificate: [management.server.ssl.certificate, management.server.ssl.key-store]
        paths: [/actuator]

  - name: spring-context-path
    source: >-
      Read: spring-projects/spring-boot, ServerProperties.java and the page actuator/monitoring.adoc (c329ffa). A
      management port of its own has no such prefix.
    when: {setting: &context-path [server.servlet.context-path, spring.webflux.base-path]}
    server: {always: false}
    profilePrefix: application-
    activeProfiles: spring.profiles.active
    settingsInImage: true
    listeners:
      - role: web
        address: server.port
        defaultPort: 8080
        pathPrefix: *context-path

  - name: solr
    source: >-
      Read: apache/solr, solr/bin/solr.in.sh (01199d2), and bitnami/containers,
      bitnami/solr/9/debian-11/rootfs/opt/bitnami/scripts/solr/run.sh (477b49e).
    # Clients set SOLR_PORT too, and so does Kubernetes for a Service named solr.
    when:
      any:
        - setting: $SOLR_SSL_NEED_CLIENT_AUTH
        - setting: [$SOLR_PORT, $SOLR_PORT_NUMBER, $SOLR_SSL_ENABLED, $SOLR_SSL_KEY_STORE]
          any: [{image: solr}, {command: [solr-foreground, solr-precreate]}]
          not: {command: solr-exporter}
    server:
      any:
        - image: [library/solr, apache/solr, "bitnami*/solr"]
        - command: [solr-foreground, solr-precreate]
      not: {command: solr-exporter}
    # solr.in.sh overrides the variables, and is not read.
    settingsInImage: true
    listeners:
      - &solr
        role: web
        when: {not: {image: "bitnami*/solr"}}
        address: $SOLR_PORT
        defaultPort: 8983
        tls:
          setting: [$SOLR_SSL_ENABLED, $SOLR_SSL_KEY_STORE]
          not: {setting: $SOLR_SSL_ENABLED, is: false}
        clientCertificate: {setting: $SOLR_SSL_NEED_CLIENT_AUTH, is: true}
        paths: [/solr]
      - <<: *solr
        when: {image: "bitnami*/solr"}
        address: $SOLR_PORT_NUMBER
