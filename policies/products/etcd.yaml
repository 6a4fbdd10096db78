version: 1
products:
  - name: etcd
    source: >-
      Run: etcd 3.4.16.
      Read: etcd-io/etcd, client/pkg/transport/listener.go, server/embed/etcd.go and
      server/etcdmain/config.go (c34dc7e). --trusted-ca-file alone demands a certificate, even under
      --client-cert-auth=false.
    when: {setting: listen-client-urls}
    server:
      any:
        - image: [etcd]
        - command: [etcd]
    envPrefix: ETCD_
    configFile: --config-file
    configFileWins: true
    listeners:
      - role: web
        address: [listen-client-http-urls, listen-client-urls]
        clientCertificate: &client
          any:
            - {setting: [--client-cert-auth, client-transport-security.client-cert-auth], is: true}
            - {setting: [--trusted-ca-file, client-transport-security.trusted-ca-file]}
        certificate: &certificate [--cert-file, client-transport-security.cert-file]
        paths: &paths [/health, /livez, /readyz, /metrics]
      # With URLs of its own for HTTP, the client port keeps gRPC alone.
      - role: grpc
        when: {setting: listen-client-http-urls}
        address: listen-client-urls
        clientCertificate: *client
        certificate: *certificate
      # An https:// metrics URL serves with the client port's TLS settings.
      - role: metrics
        address: listen-metrics-urls
        clientCertificate: *client
        certificate: *certificate
        paths: *paths
