version: 1
products:
  - name: consul
    source: >-
      Run: Consul 1.7.3.
      Read: hashicorp/consul, agent/config/default.go (00ca99b), deprecated.go (090b1af) and flags.go
      (0e907f5). There is no default HTTPS port. -https-port is the spelling of public charts.
    when:
      any:
        - setting: [tls.https.verify_incoming, tls.defaults.verify_incoming, verify_incoming_https, verify_incoming]
        - image: [consul, consul-enterprise]
    server:
      any:
        - image: [hashicorp/consul, hashicorp/consul-enterprise, library/consul, "bitnami*/consul"]
        - {command: consul, setting: [--config-dir, --config-file, --data-dir, --hcl]}
    ignoresVariables: true
    listeners:
      - role: web
        address: [--https-port, ports.https]
        tls: {always: true}
        clientCertificate:
          # The order from 1.12. Before, either old key was enough, so this errs towards silence there.
          setting: [tls.https.verify_incoming, verify_incoming_https, tls.defaults.verify_incoming, verify_incoming]
          is: true
        certificate: [tls.https.cert_file, tls.defaults.cert_file, cert_file]
        paths: [/v1/]
      # It is bound to localhost unless a setting says otherwise.
      - role: web
        when: {setting: [addresses.http, --client, client_addr]}
        address: [--http-port, ports.http]
        host: [addresses.http, --client, client_addr]
        defaultPort: 8500
        tls: {always: false}
        paths: [/v1/]
