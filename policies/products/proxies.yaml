version: 1
products:
  - name: nginx
    source: >-
      Run: nginx 1.31.1 with ssl_verify_client, error_page 496 and 497, ssl_reject_handshake,
      proxy_protocol, and a server with no `listen`. Read: nginx/nginx, src/http/ngx_http_core_module.c
      (3f6f782); for the images' own server, nginx/pkg-oss, debian/debian/nginx.default.conf (e672763),
      nginx/docker-nginx-unprivileged, stable/debian/Dockerfile (e26803b), and
      openresty/docker-openresty, nginx.vh.default.conf (db09395).
    server:
      any:
        - command: [nginx, nginx-debug, openresty]
        - image: [library/nginx, nginxinc/nginx-unprivileged, nginx/nginx-unprivileged, openresty/openresty,
            "bitnami*/nginx"]
    reader: nginx
    listeners:
      - role: web
        each: nginx.listen
        address: .address
        tls: {setting: .ssl, is: true}
        clientCertificate:
          setting: [.ssl_verify_client, nginx.http.ssl_verify_client]
          is: "on"
          not: {setting: [.answers_496, nginx.http.answers_496], is: true}
        alsoPlain: {setting: [.answers_497, nginx.http.answers_497], is: true}
        needsServerName: {setting: [.ssl_reject_handshake, nginx.http.ssl_reject_handshake], is: "on"}
        # An implied port depends on the user that it runs as.
        unread:
          any: [{setting: .include}, {setting: .implied, is: true}, {setting: .proxy_protocol, is: true}]
        byHost: true
        certificate: [.ssl_certificate, nginx.http.ssl_certificate]
      # The image's own server stays beside the mounted ones, unless a mount hides it.
      - role: web
        when:
          image: [library/nginx, openresty/openresty]
          all:
            - &keeps-default-server
              setting: nginx.listen
              any:
                - setting: nginx.http.includes_conf_d
                - not:
                    any:
                      - setting: --c
                      - mounts: /etc/nginx/nginx.conf
                      - mounts: /usr/local/openresty/nginx/conf/nginx.conf
              not:
                any: [{mounts: /etc/nginx/conf.d/default.conf}, {mounts: /etc/nginx/templates/default.conf.template}]
        defaultPort: 80
      - role: web
        when: {image: nginx-unprivileged, all: [*keeps-default-server]}
        defaultPort: 8080

  - name: kong
    source: >-
      Read: Kong/kong, kong/conf_loader/listeners.lua and constants.lua, and
      kong/templates/kong_defaults.lua (22246ef).
    server:
      any:
        - image: [library/kong, kong/kong, kong/kong-gateway, "bitnami*/kong"]
        - command: [kong]
    # Such a port wants a header that no probe sends.
    unread: {addressHas: proxy_protocol}
    listeners:
      - role: health
        address: $KONG_STATUS_LISTEN
        tls: &tls {addressHas: ssl}
        certificate: $KONG_STATUS_SSL_CERT
        paths: [/status, /metrics]
      - address: $KONG_ADMIN_LISTEN
        tls: *tls
        clientCertificate: {setting: $KONG_NGINX_ADMIN_SSL_VERIFY_CLIENT, is: "on"}
        certificate: $KONG_ADMIN_SSL_CERT
      - role: web
        address: $KONG_PROXY_LISTEN
        tls: *tls
        certificate: $KONG_SSL_CERT

  - name: envoy
    source: >-
      Read: envoyproxy/envoy, source/common/tls/cert_validator/default_validator.cc (03a1115). The keys
      are those of public configurations.
    when: {setting: static_resources.listeners}
    server:
      any:
        - image: [envoyproxy/envoy, envoyproxy/envoy-alpine, envoyproxy/envoy-contrib,
           envoyproxy/envoy-distroless, "bitnami*/envoy"]
        - command: [envoy]
    unread: {setting: --config-yaml}
    listeners:
      # With several filter chains, the one that a probe meets is not known.
      - each: static_resources.listeners
        when:
          setting: .filter_chains.transport_socket.name
          is: [envoy.transport_sockets.tls, tls]
          not: {setting: [.filter_chains.filter_chain_match, .default_filter_chain]}
        address: .address.socket_address.port_value
        host: .address.socket_address.address
        tls: {always: true}
        clientCertificate:
          setting: .filter_chains.transport_socket.typed_config.require_client_certificate
          is: true
          # Without a trusted CA the switch does nothing. One that comes by SDS may exist.
          all:
            - setting:
                - .filter_chains.transport_socket.typed_config.common_tls_context.validation_context.trusted_ca
                - .filter_chains.transport_socket.typed_config.common_tls_context.validation_context_sds_secret_config
                - .filter_chains.transport_socket.typed_config.common_tls_context.combined_validation_context
        unread:
          setting:
            - .filter_chains.transport_socket.typed_config.common_tls_context.validation_context_sds_secret_config
            - .filter_chains.transport_socket.typed_config.common_tls_context.combined_validation_context
            - .filter_chains.transport_socket.typed_config.common_tls_context.validation_context.trust_chain_verification
        certificate: .filter_chains.transport_socket.typed_config.common_tls_context.tls_certificates.certificate_chain.filename

  - name: apisix
    source: >-
      Read: apache/apisix, apisix/cli/config.lua, apisix/cli/ops.lua, apisix/ssl.lua and
      apisix/ssl/router/radixtree_sni.lua (f519a0f).
    when: {setting: [apisix.node_listen, apisix.ssl.listen, apisix.status.port, deployment.admin.admin_listen]}
    server:
      any:
        - image: [apache/apisix, "bitnami*/apisix"]
        - command: [apisix]
    listeners:
      # node_listen holds a number, a list of numbers or a list of stanzas.
      - role: web
        address: apisix.node_listen
        defaultPort: 9080
        tls: {always: false}
      - role: web
        each: apisix.node_listen
        address: .port
        host: .ip
        tls: {always: false}
      - each: apisix.ssl.listen
        when: {not: {setting: apisix.ssl.enable, is: false}}
        address: .port
        host: .ip
        tls: {always: true}
        needsServerName: {not: {setting: apisix.ssl.fallback_sni}}
      # It is bound to localhost unless it is given an address.
      - role: health
        unread: {not: {setting: apisix.status.ip}}
        address: apisix.status.port
        host: apisix.status.ip
        paths: [/status]
      - when: {not: {setting: apisix.enable_admin, is: false}}
        address: deployment.admin.admin_listen.port
        host: deployment.admin.admin_listen.ip
        paths: [/apisix/admin]
