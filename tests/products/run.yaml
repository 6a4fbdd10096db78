# Examples that are checked twice: `cargo test` compares the rows with `expect`, and scripts/e2e the real server.
# The server's files lie below /mnt, where /mnt/tls holds ca.crt, tls.crt and tls.key.
# `run` has the program where the container names none, a command to run `first`, a `path` that it answers,
# and its `otherPorts`, of which the row says nothing.
nginx:
  - about: a plain, a TLS and a local server
    container: &nginx {image: "nginx:1.31.1", command: [nginx, -e, stderr, -c, /mnt/nginx.conf]}
    files:
      /mnt/nginx.conf: |
        daemon off; pid /mnt/pid; events {}
        http {
          access_log off; client_body_temp_path /mnt/t; proxy_temp_path /mnt/t; fastcgi_temp_path /mnt/t;
          uwsgi_temp_path /mnt/t; scgi_temp_path /mnt/t;
          ssl_certificate /mnt/tls/tls.crt; ssl_certificate_key /mnt/tls/tls.key;
          server { listen 8080; location / { return 200; } }
          server { listen 8443 ssl; location / { return 200; } }
          server { listen 127.0.0.1:9000; location / { return 200; } }
        }
    expect: [8080 plain, 8443 tls, 9000 loopback plain]
  - about: ssl_verify_client, optional and with a page for its error
    container: *nginx
    files:
      /mnt/nginx.conf: |
        daemon off; pid /mnt/pid; events {}
        http {
          access_log off; client_body_temp_path /mnt/t; proxy_temp_path /mnt/t; fastcgi_temp_path /mnt/t;
          uwsgi_temp_path /mnt/t; scgi_temp_path /mnt/t;
          ssl_certificate /mnt/tls/tls.crt; ssl_certificate_key /mnt/tls/tls.key; ssl_client_certificate /mnt/tls/ca.crt;
          server { listen 8443 ssl; ssl_verify_client on; location / { return 200; } }
          server { listen 8444 ssl; ssl_verify_client optional; location / { return 200; } }
          server { listen 8445 ssl; ssl_verify_client on; error_page 496 =200 /open; location / { return 200; } }
        }
    expect: [8443 tls client-certificate, 8444 tls, 8445 tls]

etcd:
  - about: plain, with a local port for metrics
    container:
      image: &etcd quay.io/coreos/etcd:v3.4.16
      command: [etcd]
      args: ["--listen-client-urls=http://0.0.0.0:2379", "--advertise-client-urls=http://etcd:2379", "--listen-metrics-urls=http://127.0.0.1:2381"]
    run: &etcd-run {otherPorts: [2380]}
    expect: [2379 plain, 2381 loopback plain]
  - about: TLS by variables
    container:
      image: *etcd
      command: [etcd]
      env:
        - {name: ETCD_LISTEN_CLIENT_URLS, value: "https://0.0.0.0:3379"}
        - {name: ETCD_ADVERTISE_CLIENT_URLS, value: "https://etcd:3379"}
        - {name: ETCD_CERT_FILE, value: /mnt/tls/tls.crt}
        - {name: ETCD_KEY_FILE, value: /mnt/tls/tls.key}
    run: *etcd-run
    expect: [3379 tls]
  - about: a trusted CA alone demands a certificate, on an https metrics port too
    container:
      image: *etcd
      command: [etcd, --cert-file=/mnt/tls/tls.crt, --key-file=/mnt/tls/tls.key, --trusted-ca-file=/mnt/tls/ca.crt, --client-cert-auth=false]
      args: ["--listen-client-urls=https://0.0.0.0:2379", "--advertise-client-urls=https://etcd:2379", "--listen-metrics-urls=https://0.0.0.0:2381"]
    run: *etcd-run
    expect: [2379 tls client-certificate, 2381 tls client-certificate]

exporter-toolkit:
  - about: Prometheus on another port
    container: {image: &prometheus "prom/prometheus:v2.34.0", args: [--config.file=/mnt/prometheus.yml, "--web.listen-address=127.0.0.1:9095"]}
    files: &config {/mnt/prometheus.yml: "{}"}
    run: &run-prometheus {program: prometheus}
    expect: [9095 loopback plain]
  - about: a certificate that is demanded
    container: &with-web-config
      image: *prometheus
      args: [--config.file=/mnt/prometheus.yml, --web.config.file=/mnt/web.yml]
      ports: [{containerPort: 9090}]
    files:
      /mnt/prometheus.yml: "{}"
      /mnt/web.yml: |
        tls_server_config:
          {cert_file: /mnt/tls/tls.crt, key_file: /mnt/tls/tls.key, client_ca_file: /mnt/tls/ca.crt, client_auth_type: RequireAndVerifyClientCert}
    run: *run-prometheus
    expect: [9090 tls client-certificate]
  - about: one that is only verified if given
    container: *with-web-config
    files:
      /mnt/prometheus.yml: "{}"
      /mnt/web.yml: |
        tls_server_config:
          {cert_file: /mnt/tls/tls.crt, key_file: /mnt/tls/tls.key, client_ca_file: /mnt/tls/ca.crt, client_auth_type: VerifyClientCertIfGiven}
    run: *run-prometheus
    expect: [9090 tls]
  - about: node-exporter on two ports, with a password
    container:
      image: prom/node-exporter:v1.5.0
      args: [--collector.disable-defaults, "--web.listen-address=:9100", "--web.listen-address=:9101", --web.config.file=/mnt/web.yml]
    files:
      /mnt/web.yml: |
        basic_auth_users: {nobody: "$2y$04$AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"}
    run: {program: prometheus-node-exporter}
    expect: [9100 plain password, 9101 plain password]

route-prefix:
  - about: Prometheus
    container: {image: *prometheus, args: [--config.file=/mnt/prometheus.yml, --web.route-prefix=prom/]}
    files: *config
    run: {program: prometheus, path: /-/healthy}
    expect: [9090 /prom]
  - about: the path of the external URL
    container: {image: *prometheus, args: [--config.file=/mnt/prometheus.yml, "--web.external-url=https://example.com/a/b"]}
    files: *config
    run: {program: prometheus, path: /metrics}
    expect: [9090 /a/b]
  - about: a root prefix beats it
    container: {image: *prometheus, args: [--config.file=/mnt/prometheus.yml, "--web.external-url=https://example.com/a", --web.route-prefix=/]}
    files: *config
    run: {program: prometheus, path: /metrics}
    expect: ["9090"]
  - about: Alertmanager
    container:
      image: prom/alertmanager:v0.25.0
      args: [--config.file=/mnt/am.yml, --storage.path=/mnt/data, --cluster.listen-address=, "--web.external-url=https://example.com/am"]
    files:
      /mnt/am.yml: "{route: {receiver: none}, receivers: [{name: none}]}"
    run: {program: prometheus-alertmanager, path: /-/ready}
    expect: [9093 /am]
  - about: Pushgateway
    container: {image: "prom/pushgateway:v1.5.1", args: [--web.route-prefix=/push, --persistence.file=]}
    run: {program: prometheus-pushgateway, path: /metrics}
    expect: [9091 /push]

redis:
  - about: it ignores REDIS_PORT
    container: {image: &redis "redis:8.8.0", command: [redis-server], env: [{name: REDIS_PORT, value: "7000"}]}
    expect: ["6379"]
  - about: the plain port stays beside TLS, which demands a certificate
    container:
      image: *redis
      command: [redis-server, --tls-cert-file, /mnt/tls/tls.crt, --tls-key-file, /mnt/tls/tls.key, --tls-ca-cert-file, /mnt/tls/ca.crt]
      args: [--tls-port, "6380"]
    expect: ["6379", 6380 tls client-certificate]
  - about: TLS alone, from a file
    container: {image: *redis, command: [redis-server, /mnt/redis.conf]}
    files:
      /mnt/redis.conf: |
        port 0
        tls-port 6379
        tls-cert-file /mnt/tls/tls.crt
        tls-key-file /mnt/tls/tls.key
        tls-auth-clients no
    expect: [6379 tls]

postgresql:
  - about: the default
    container: {image: &postgres "postgres:18.6", command: &serve [postgres, -D, /mnt/data, -k, /mnt, -h, 0.0.0.0]}
    run: &initdb {first: [initdb, --no-sync, /mnt/data]}
    expect: ["5432"]
  - about: PGPORT
    container: {image: *postgres, command: *serve, env: &pgport [{name: PGPORT, value: "6000"}]}
    run: *initdb
    expect: ["6000"]
  - about: a setting beats it
    container: {image: *postgres, command: *serve, args: [-c, port=6001], env: *pgport}
    run: *initdb
    expect: ["6001"]

nats:
  - about: the monitoring port by a flag
    container: {image: &nats "nats:2.9.10", command: [nats-server, -m, "8222"]}
    run: &clients {otherPorts: [4222], path: /healthz}
    expect: [8222 plain]
  - about: it never asks for a certificate
    container: &nats-with-file {image: *nats, command: [nats-server, -c, /mnt/nats.conf]}
    files:
      /mnt/nats.conf: |
        https_port: 8223
        tls {cert_file: "/mnt/tls/tls.crt", key_file: "/mnt/tls/tls.key", ca_file: "/mnt/tls/ca.crt", verify: true}
    run: *clients
    expect: [8223 tls]
  - about: a local address and a base path
    container: *nats-with-file
    files:
      /mnt/nats.conf: |
        http: "127.0.0.1:8224"
        http_base_path: "/nats"
    run: *clients
    expect: [8224 loopback plain /nats]

rabbitmq:
  - about: every port moved
    container:
      image: rabbitmq:4.2.5
      command: [rabbitmq-server]
      env:
        - {name: RABBITMQ_CONFIG_FILE, value: /mnt/rabbitmq.conf}
        - {name: RABBITMQ_ENABLED_PLUGINS_FILE, value: /mnt/plugins}
        - {name: RABBITMQ_MNESIA_BASE, value: /mnt/data}
        - {name: RABBITMQ_LOG_BASE, value: /mnt/log}
        - {name: RABBITMQ_NODENAME, value: rabbit@localhost}
    files:
      /mnt/plugins: "[rabbitmq_management, rabbitmq_prometheus]."
      /mnt/rabbitmq.conf: |
        listeners.tcp.default = 5673
        management.tcp.port = 15673
        prometheus.tcp.port = 15693
        prometheus.tcp.ip = 127.0.0.1
    run: {otherPorts: [4369, 25672]}
    expect: [5673 plain, 15673 plain, 15693 loopback plain]

kube-scheduler:
  - about: bound to localhost, on its default port
    container:
      image: registry.k8s.io/kube-scheduler:v1.34.3
      command: [kube-scheduler, "--master=http://127.0.0.1:1", --bind-address=127.0.0.1]
    run: {path: /metrics}
    expect: [10259 loopback tls token]

vault:
  - about: TLS unless it is off, and a CA alone demands nothing
    container: {image: "hashicorp/vault:2.0.1", command: [vault, server, -config=/mnt/vault.hcl]}
    files:
      /mnt/vault.hcl: |
        disable_mlock = true
        storage "inmem" {}
        listener "tcp" {
          address = "127.0.0.1:8100"
          tls_disable = 1
        }
        listener "tcp" {
          address = "0.0.0.0:8200"
          tls_cert_file = "/mnt/tls/tls.crt"
          tls_key_file = "/mnt/tls/tls.key"
          tls_client_ca_file = "/mnt/tls/ca.crt"
        }
        listener "tcp" {
          address = "0.0.0.0:8300"
          tls_cert_file = "/mnt/tls/tls.crt"
          tls_key_file = "/mnt/tls/tls.key"
          tls_client_ca_file = "/mnt/tls/ca.crt"
          tls_require_and_verify_client_cert = true
        }
    expect: [8100 loopback plain, 8200 tls, 8300 tls client-certificate]

consul:
  - about: HTTPS that demands a certificate, beside the plain port
    container:
      image: hashicorp/consul:1.7.3
      command: [consul, agent, -bind=127.0.0.1, -client=0.0.0.0, -data-dir=/mnt/data, -config-file=/mnt/consul.json]
    files:
      /mnt/consul.json: |
        {"ports": {"https": 8501, "dns": -1}, "verify_incoming_https": true, "disable_update_check": true,
         "ca_file": "/mnt/tls/ca.crt", "cert_file": "/mnt/tls/tls.crt", "key_file": "/mnt/tls/tls.key"}
    run: {otherPorts: [8301]}
    expect: [8500 plain, 8501 tls client-certificate]

minio:
  - about: another address
    container: {image: minio/minio, command: [minio, server, /mnt/data, "--address=:9100", "--console-address=:9101"]}
    run: {otherPorts: [9101]}
    expect: [9100 plain]

distribution:
  - about: clientcas demand a certificate
    container: {image: "registry:2.8.2", args: [serve, /mnt/config.yml]}
    files:
      /mnt/config.yml: |
        version: 0.1
        storage: {inmemory: {}}
        http:
          addr: ":5443"
          tls: {certificate: /mnt/tls/tls.crt, key: /mnt/tls/tls.key, clientcas: [/mnt/tls/ca.crt]}
    run: {program: docker-registry}
    expect: [5443 tls client-certificate]

victoriametrics:
  - about: TLS on another port
    container:
      image: victoriametrics/victoria-metrics:v1.79.5
      args: [-storageDataPath=/mnt/data, "-httpListenAddr=:8429", -tls, -tlsCertFile=/mnt/tls/tls.crt, -tlsKeyFile=/mnt/tls/tls.key]
    run: {program: victoria-metrics}
    expect: [8429 tls]
