# Examples for each row of policies/products, under the row's name.
# An example has `about`, a `container`, and perhaps `files` that are mounted at their paths, `volumes` and other `objects`.
# `expect` lists all that the rows say of it:
# - a listener: a port, then any of loopback, tls, plain, also-plain, client-certificate, password, token, self-signed and
#   a /prefix. `?` follows what is in doubt.
# - `calls 6380 tls`: what an exec probe calls.
# - `installed 1.2.0`, `mints a CA`, `reads LDAP_PORT`, `injected 15090`: what `installed`, `replicaCa`, `portVariables`
#   and `injects` find.

apisix:
  - about: without a fallback name, its TLS port refuses a client that names no server
    container: {image: "apache/apisix:3.9.0"}
    files:
      /usr/local/apisix/conf/config.yaml: "apisix: {node_listen: 9081, ssl: {listen: [{port: 9443}]}, status: {ip: 0.0.0.0, port: 7085}}"
    expect: ["7085", 9081 plain, "9443 tls?"]
  - about: with one, it answers
    container: {image: "apache/apisix:3.9.0"}
    files: {/conf/config.yaml: "apisix: {ssl: {fallback_sni: a.test, listen: [{port: 9443}]}}"}
    expect: [9080 plain, 9443 tls]

argo-workflows:
  - about: a stated --secure
    container: {image: "quay.io/argoproj/argocli:v3.5.0", args: [server, --secure=false, -p, "2747"]}
    expect: [2747 plain]
  - about: a client sets the same variable
    container: {image: example.com/app, env: [{name: ARGO_SECURE, value: "true"}]}
    expect: []

cert-manager:
  - about: its controller
    container: {image: "quay.io/jetstack/cert-manager-controller:v1.16.2"}
    expect: [installed 1.16.2]

chartmuseum:
  - about: a CA demands a certificate
    container:
      image: ghcr.io/helm/chartmuseum:v0.16.2
      env: [{name: TLS_CERT, value: /c}, {name: TLS_KEY, value: /k}, {name: TLS_CA_CERT, value: /ca}]
    expect: [8080 tls client-certificate]

cluster-api:
  - about: diagnostics are secure by default
    container: {image: example.com/provider, args: ["--diagnostics-address=:8443"]}
    expect: [8443 tls]
  - about: unless switched
    container: {image: example.com/provider, args: ["--diagnostics-address=:8080", --insecure-diagnostics]}
    expect: [8080 plain]

cockroachdb:
  - about: an insecure node
    container: {image: "cockroachdb/cockroach:v24.1.0", args: [start, --insecure, --http-port=8081]}
    expect: [8081 plain, "26257"]
  - about: a secure node takes both on one port
    container: {image: "cockroachdb/cockroach:v24.1.0", args: [start, --certs-dir=/certs]}
    expect: [8080 also-plain, "26257"]

common-flags:
  - about: a convention proves nothing
    container: {image: example.com/app, args: [--port=8080, "--metrics-listen-address=127.0.0.1:9090"]}
    expect: ["8080?", "9090? loopback"]
  - about: a port beside another server's host is a client's
    container: {image: example.com/app, args: [--host=db, --port=5432, --prometheus-host=10.0.0.7, --prometheus-port=9090]}
    expect: []
  - about: so is another server's address
    container: {image: example.com/app, args: ["--prometheus-address=10.0.0.7:9090", "--webhook-address=https://a.test:8443"]}
    expect: []
  - about: a host that it binds
    container: {image: example.com/app, args: [--host=0.0.0.0, --port=8000]}
    expect: ["8000?"]

consul:
  - about: the HTTPS port inherits verify_incoming
    container: {image: "hashicorp/consul:1.19.2"}
    files: {/consul/config/a.json: '{"client_addr": "0.0.0.0", "ports": {"https": 8501}, "tls": {"defaults": {"verify_incoming": true}}}'}
    expect: [8500 plain, 8501 tls client-certificate]
  - about: a second ConfigMap that is not in the render may override it
    container: {image: "hashicorp/consul:1.19.2", volumeMounts: [{name: extra, mountPath: /consul/extra}]}
    volumes: [{name: extra, configMap: {name: extra}}]
    files: {/consul/config/a.json: '{"ports": {"https": 8501}, "verify_incoming": true}'}
    expect: ["8501? tls? client-certificate?"]

consul-sidecar:
  - about: its scrape port
    container: {image: example.com/app, readinessProbe: {tcpSocket: {port: 20200}}}
    expect: [injected 20200]

controller-runtime:
  - about: the scaffold's flags
    container:
      image: example.com/operator
      args: ["--health-probe-bind-address=:8081", "--metrics-bind-address=:8443", --metrics-secure, --webhook-cert-path=/c, --webhook-port=9444]
    expect: [8081 plain, 8443 tls token, 9444 tls]
  - about: its code may set another webhook port
    container: {image: example.com/operator, args: [--webhook-cert-path=/c]}
    expect: ["9443? tls?"]

curl:
  - about: a URL
    container: {image: example.com/app, readinessProbe: {exec: {command: [curl, -k, "https://localhost:8443/"]}}}
    expect: [calls 8443 tls]
  - about: a config file may aim it elsewhere
    container: {image: example.com/app, readinessProbe: {exec: {command: [curl, -K, /rc, "http://localhost/"]}}}
    expect: []

distribution:
  - about: client CAs demand a certificate
    container: {image: "registry:3"}
    files: {/etc/distribution/config.yml: "http: {addr: ':5443', tls: {certificate: /c, clientcas: [/ca]}}"}
    expect: [5443 tls client-certificate]
  - about: another product's image of that name
    container: {image: "apicurio/registry:3"}
    expect: ["5000? plain?"]

dskit:
  - about: each port has its own TLS settings
    container: {image: "mirror.example.com/hub/grafana/loki:3.0.0"}
    files:
      /etc/loki/config.yaml: "server: {http_listen_port: 3100, http_tls_config: {cert_file: /c, client_auth_type: RequireAndVerifyClientCert}}"
    expect: [3100 tls client-certificate, "9095"]
  - about: a tool that mounts the same file
    container: {image: "grafana/loki-canary:3.0.0"}
    files: {/etc/loki/config.yaml: "server: {http_listen_port: 3100}"}
    expect: ["3100? plain?", "9095? plain?"]

elasticsearch:
  - about: required client authentication
    container:
      image: docker.elastic.co/elasticsearch/elasticsearch:8.15.0
      env: &elasticsearch
        - {name: xpack.security.http.ssl.enabled, value: "true"}
        - {name: xpack.security.http.ssl.client_authentication, value: required}
    expect: [9200 tls client-certificate]
  - about: an image that only ends in the word
    container: {image: example.com/research, env: *elasticsearch}
    expect: ["9200? tls? client-certificate?"]

envoy:
  - about: a trusted CA and the switch
    container: {image: "envoyproxy/envoy:v1.31.0"}
    files:
      /etc/envoy/envoy.yaml: |
        static_resources:
          listeners:
            - address: {socket_address: {address: 0.0.0.0, port_value: 8443}}
              filter_chains:
                - transport_socket:
                    name: envoy.transport_sockets.tls
                    typed_config:
                      require_client_certificate: true
                      common_tls_context: {validation_context: {trusted_ca: {filename: /ca}}}
    expect: [8443 tls client-certificate]

envoy-sidecar:
  - about: its port's name
    container: {image: example.com/app, readinessProbe: {tcpSocket: {port: envoy-metrics}}}
    expect: [injected envoy-metrics]

etcd:
  - about: a trusted CA alone demands a certificate
    container:
      image: quay.io/coreos/etcd:v3.6.4
      args: ["--listen-client-urls=https://0.0.0.0:2379", "--listen-metrics-urls=http://0.0.0.0:2381", --client-cert-auth=false, --trusted-ca-file=/ca]
    expect: [2379 tls client-certificate, 2381 plain]
  - about: a script starts it
    container: {image: example.com/db, command: [sh, -c, "cd /data && exec /bin/etcd --listen-client-urls=http://0.0.0.0:2379"]}
    expect: [2379 plain]
  - about: a folder of its name is no command
    container:
      image: example.com/etcd-backup
      command: [backup, --data-dir, /var/lib/etcd]
      env: [{name: ETCD_LISTEN_CLIENT_URLS, value: "https://0.0.0.0:2379"}]
    expect: ["2379? tls?"]
  - about: a mounted script may add flags
    container: {image: registry.k8s.io/etcd, command: [bash, /scripts/start.sh], env: [{name: ETCD_LISTEN_CLIENT_URLS, value: "http://0.0.0.0:2379"}]}
    files: {/scripts/start.sh: exec etcd}
    expect: ["2379? plain?"]
  - about: so may a variable from outside
    container:
      image: registry.k8s.io/etcd
      command: [sh, -c, "etcd --listen-client-urls=http://0.0.0.0:2379 $EXTRA_ARGS"]
      envFrom: [{configMapRef: {name: outside}}]
    expect: ["2379? plain?"]

exporter-toolkit:
  - about: every address shares the web config
    container:
      image: example.com/exporter
      args: ["--web.listen-address=:9100", "--web.listen-address=:9101", --web.config.file=/web.yml]
    files: {/web.yml: "{tls_server_config: {cert_file: /c, client_auth_type: RequireAnyClientCert}, basic_auth_users: {a: b}}"}
    expect: [9100 tls client-certificate password, 9101 tls client-certificate password]
  - about: an optional certificate, on a known image's default port
    container: {image: quay.io/prometheus/node-exporter, args: [--web.config.file=/web.yml], ports: &sole [{containerPort: 9100}]}
    files: &optional {/web.yml: "tls_server_config: {cert_file: /c, client_auth_type: VerifyClientCertIfGiven}"}
    expect: [9100 tls]
  - about: of another image, the default port is a guess
    container: {image: example.com/exporter, args: [--web.config.file=/web.yml], ports: *sole}
    files: *optional
    expect: ["9100? tls?"]

falco:
  - about: its web server
    container: {image: "falcosecurity/falco:0.39.0"}
    files: &falco {/etc/falco/falco.yaml: "webserver: {enabled: true, listen_port: 8765, ssl_enabled: true}"}
    expect: [8765 tls]
  - about: -o overrides the file
    container: {image: "falcosecurity/falco:0.39.0", args: [-o, webserver.ssl_enabled=false]}
    files: *falco
    expect: ["8765? tls?"]

fleet:
  - about: TLS is on by default
    container: {image: "fleetdm/fleet:v4.60.0", env: [{name: FLEET_SERVER_ADDRESS, value: "0.0.0.0:8080"}]}
    expect: [8080 tls]
  - about: Rancher's has the same name
    container: {image: "rancher/fleet:v0.10.0"}
    expect: []

grafana:
  - about: a variable beats the file
    container: {image: "grafana/grafana:11.0.0", env: [{name: GF_SERVER_PROTOCOL, value: h2}]}
    files: {/etc/grafana/grafana.ini: "[server]\nprotocol = http\nhttp_port = 3001"}
    expect: [3001 tls]
  - about: variables from outside may move the default port
    container: {image: "grafana/grafana:11.0.0", env: [{name: GF_SERVER_PROTOCOL, value: https}], envFrom: [{secretRef: {name: outside}}]}
    expect: ["3000? tls?"]

grpc-health-probe:
  - about: plain by default
    container: {image: example.com/app, readinessProbe: {exec: {command: [/bin/grpc_health_probe, "-addr=:9000", -tls=0]}}}
    expect: [calls 9000 plain]
  - about: -spiffe and -alts secure it in their own way
    container:
      image: example.com/app
      livenessProbe: {exec: {command: [grpc_health_probe, "-addr=:9000", --alts]}}
      readinessProbe: {exec: {command: [grpc_health_probe, "-addr=:9000", -spiffe]}}
    expect: [calls 9000, calls 9000]

istio-sidecar:
  - about: its ports
    container: {image: example.com/app, readinessProbe: {tcpSocket: {port: 15090}}}
    expect: [injected 15090]

jaeger:
  - about: a client CA on the admin port
    container:
      image: jaegertracing/jaeger-collector:1.62.0
      args: [--admin.http.tls.enabled, --admin.http.tls.client-ca=/ca]
      ports: [{containerPort: 14269}]
    expect: [14269 tls client-certificate]

kafka-exporter:
  - about: the --tls flags are for the brokers
    container:
      image: danielqsj/kafka-exporter:v1.8.0
      args: [--tls.enabled, --tls.cert-file=/c, --tls.key-file=/k]
      ports: [{containerPort: 9308}]
    expect: [9308 plain]
  - about: the --server.tls flags are its own
    container:
      image: danielqsj/kafka-exporter:v1.8.0
      args: ["--web.listen-address=:9309", --server.tls.enabled, --server.tls.mutual-auth-enabled]
    expect: [9309 tls client-certificate]

key-pair:
  - about: a pair, and one port
    container: {image: example.com/app, args: [--tls-cert-file=/c, --tls-key-file=/k], ports: &port [{containerPort: 8443}]}
    expect: ["8443? tls?"]
  - about: beside a CA to trust, it is a client's
    container: {image: example.com/app, args: [--tls-cert-file=/c, --tls-key-file=/k, --tls-ca-file=/ca], ports: *port}
    expect: []
  - about: so it is beside a server to call
    container: {image: example.com/app, args: [--tls-cert=/c, --tls-key=/k, "--brokers=kafka:9093"], ports: *port}
    expect: []
  - about: unless its name says that it serves
    container: {image: example.com/app, args: [--server-cert=/c, --server-key=/k, --tls-ca-file=/ca], ports: *port}
    expect: ["8443? tls?"]

keycloak:
  - about: the management port inherits client authentication
    container:
      image: quay.io/keycloak/keycloak:26.0.7
      args: [start]
      env: &keycloak
        - {name: KC_HEALTH_ENABLED, value: "true"}
        - {name: KC_HTTPS_CERTIFICATE_FILE, value: /c}
        - {name: KC_HTTPS_CLIENT_AUTH, value: required}
    expect: [8443 tls client-certificate, 9000 tls client-certificate]
  - about: an optimized image was built with its own
    container: {image: "quay.io/keycloak/keycloak:26.0.7", args: [start, --optimized], env: *keycloak}
    expect: ["8443? tls? client-certificate?", "9000? tls? client-certificate?"]

kibana:
  - about: required client authentication
    container: {image: "docker.elastic.co/kibana/kibana:8.15.0"}
    files: {/usr/share/kibana/config/kibana.yml: "server.ssl: {enabled: true, clientAuthentication: required}"}
    expect: [5601 tls client-certificate]

kong:
  - about: each address has its own options
    container:
      image: kong:3.7
      env:
        - {name: KONG_PROXY_LISTEN, value: "0.0.0.0:8000, 0.0.0.0:8443 http2 ssl, 0.0.0.0:8444 ssl proxy_protocol"}
        - {name: KONG_ADMIN_LISTEN, value: "127.0.0.1:8001"}
    expect: [8000 plain, 8001 loopback plain, 8443 tls, "8444? tls?"]

kruise-game:
  - about: it mints a CA by default
    container: {image: "openkruise/kruise-game-manager:v0.10.0"}
    expect: [mints a CA]
  - about: unless told not to
    container: {image: "openkruise/kruise-game-manager:v1.0.0", args: [--enable-cert-generation=false]}
    expect: []

kube-apiserver-style:
  - about: a client CA demands nothing
    container: {image: example.com/apiserver, args: [--secure-port=10250, --client-ca-file=/ca]}
    expect: [10250 tls]

kube-rbac-proxy:
  - about: its three listeners
    container:
      image: quay.io/brancz/kube-rbac-proxy:v0.19.1
      args: ["--secure-listen-address=:8443", "--insecure-listen-address=:8080", --proxy-endpoints-port=8888, --client-ca-file=/ca]
    expect: [8080 plain, 8443 tls, 8888 tls]

kube-state-metrics:
  - about: both ports share one file
    container: {image: registry.k8s.io/kube-state-metrics/kube-state-metrics, args: [--tls-config=/web.yml, --telemetry-host=127.0.0.1]}
    files: {/web.yml: "tls_server_config: {cert_file: /c}"}
    expect: [8080 tls, 8081 loopback tls]

linkerd-sidecar:
  - about: its admin port
    container: {image: example.com/app, readinessProbe: {tcpSocket: {port: linkerd-admin}}}
    expect: [injected linkerd-admin]

minio:
  - about: its own image ignores Bitnami's variables
    container: {image: quay.io/minio/minio, env: &minio [{name: MINIO_API_PORT_NUMBER, value: "9002"}, {name: MINIO_SCHEME, value: https}]}
    expect: [9000 plain]
  - about: Bitnami's reads them, but the files decide TLS
    container: {image: bitnamilegacy/minio, env: *minio}
    expect: ["9002? tls?"]
  - about: another certificate folder does not mean plain text
    container: {image: minio/minio, args: [server, -S, /etc/minio/certs/], volumeMounts: [{name: a, mountPath: /etc/minio/certs}]}
    volumes: [{name: a, secret: {secretName: a}}]
    expect: ["9000?"]

nats:
  - about: verify concerns the client port alone
    container: {image: "nats:2.10", env: [{name: HTTP_PORT, value: "80"}]}
    files: {/etc/nats/nats.conf: "https_port: 8222\ntls { cert_file: /c, verify: true }"}
    expect: [8222 tls]

nginx:
  - about: client verification
    container: &nginx {image: "nginx:1.27"}
    files: {/etc/nginx/conf.d/default.conf: "server { listen 8443 ssl; listen 8444 quic; ssl_verify_client on; }"}
    expect: [8443 tls client-certificate]
  - about: error_page 497 answers plain HTTP
    container: *nginx
    files: {/etc/nginx/conf.d/default.conf: "server { listen 8443 ssl; error_page 497 https://$host:8443$request_uri; }"}
    expect: [8443 also-plain]
  - about: a local page keeps the error's status
    container: *nginx
    files: {/etc/nginx/conf.d/default.conf: "server { listen 8443 ssl; ssl_verify_client on; error_page 496 497 /sorry.html; }"}
    expect: [8443 tls client-certificate]
  - about: a server inherits error_page from another file
    container: *nginx
    files:
      /etc/nginx/nginx.conf: "http { error_page 496 =200 /healthz; include /etc/nginx/conf.d/*.conf; }"
      /etc/nginx/conf.d/default.conf: "server { listen 8443 ssl; ssl_verify_client on; }"
    expect: [8443 tls]
  - about: but not if it has one of its own
    container: *nginx
    files: {/etc/nginx/conf.d/default.conf: "error_page 496 =200 /healthz; server { listen 8443 ssl; ssl_verify_client on; error_page 404 /x; }"}
    expect: [8443 tls client-certificate]
  - about: the first server is the default, and rejects the handshake
    container: *nginx
    files: {/etc/nginx/conf.d/default.conf: "server { listen 8443 ssl; ssl_reject_handshake on; } server { listen 8443; server_name a; }"}
    expect: ["8443 tls?"]
  - about: so may the default server of another file
    container: *nginx
    files:
      /etc/nginx/conf.d/a.conf: "server { listen 8443 ssl; server_name a; }"
      /etc/nginx/conf.d/default.conf: "server { listen 8443 ssl default_server; ssl_reject_handshake on; }"
    expect: ["8443 tls?"]
  - about: a later server's demand does not meet a probe
    container: *nginx
    files: {/etc/nginx/conf.d/default.conf: "server { listen 8443 ssl; } server { listen 8443; server_name a; ssl_verify_client on; }"}
    expect: [8443 tls]
  - about: with no listen, the user decides the port
    container: *nginx
    files: {/etc/nginx/conf.d/default.conf: "server { root /srv; } server { listen 8080; }"}
    expect: ["80? plain?", "8000? plain?", 8080 plain]
  - about: an address alone means port 80
    container: *nginx
    files: {/etc/nginx/conf.d/default.conf: "server { listen 127.0.0.1; }"}
    expect: [80 loopback plain]
  - about: the image's own server stays beside another file
    container: *nginx
    files: &status {/etc/nginx/conf.d/status.conf: "server { listen 8081; }"}
    expect: ["80", 8081 plain]
  - about: so does that of the unprivileged image
    container: {image: "nginxinc/nginx-unprivileged:1.27"}
    files: *status
    expect: ["8080", 8081 plain]
  - about: an included file is not read
    container: *nginx
    files: {/etc/nginx/conf.d/default.conf: "server { listen 8443 ssl; ssl_verify_client on; include extra/*; }"}
    expect: ["8443? tls? client-certificate?"]

node-feature-discovery:
  - about: the master
    container: {image: &nfd "registry.k8s.io/nfd/node-feature-discovery:v0.14.0", command: [nfd-master], args: [-ca-file=/ca, -cert-file=/c, -key-file=/k]}
    expect: [8080 tls client-certificate]
  - about: a worker has the same flags as a client
    container: {image: *nfd, command: [nfd-worker], args: ["-server=master:8080", -ca-file=/ca, -cert-file=/c, -key-file=/k]}
    expect: []

openfga:
  - about: each listener has its own switch
    container:
      image: openfga/openfga:v1.8.0
      env: [{name: OPENFGA_HTTP_TLS_ENABLED, value: "true"}, {name: OPENFGA_GRPC_TLS_ENABLED, value: "false"}]
    expect: ["2112", 8080 tls, 8081 plain]

opensearch:
  - about: REQUIRE
    container: {image: "opensearchproject/opensearch:2.17.0"}
    files: {/config/opensearch.yml: "plugins.security.ssl.http: {enabled: true, clientauth_mode: REQUIRE}"}
    expect: [9200 tls client-certificate]

opentelemetry-collector:
  - about: a client CA on the health check
    container: {image: &collector "otel/opentelemetry-collector-contrib:0.110.0"}
    files:
      /conf/relay.yaml: "{extensions: {health_check: {endpoint: ':13133', tls: {cert_file: /c, client_ca_file: /ca}}}, service: {extensions: [pprof, health_check]}}"
    expect: [13133 tls client-certificate]
  - about: an extension that the service does not list never starts
    container: {image: *collector}
    files: {/conf/relay.yaml: "{extensions: {health_check: {endpoint: ':13133'}}, service: {extensions: [pprof]}}"}
    expect: []

opentelemetry-operator:
  - about: a collector's health check
    objects:
      - apiVersion: opentelemetry.io/v1beta1
        kind: OpenTelemetryCollector
        metadata: {name: a}
        spec: {config: {extensions: {health_check: {endpoint: "0.0.0.0:13134"}}, service: {extensions: [health_check]}}}
    expect: ["13134"]

percona-xtradb-cluster-operator:
  - about: its image
    container: {image: "percona/percona-xtradb-cluster-operator:1.13.0"}
    expect: [mints a CA]

pg-isready:
  - about: the last port counts, and a database's name aims it nowhere
    container: {image: example.com/app, readinessProbe: {exec: {command: [pg_isready, -d, dbname=a, --host=localhost, -p, "1", --port=5433]}}}
    expect: [calls 5433]
  - about: a connection string or a joined flag names another host
    container:
      image: example.com/app
      startupProbe: {exec: {command: [pg_isready, -hprimary]}}
      livenessProbe: {exec: {command: [pg_isready, --dbname=hostaddr=10.0.0.7]}}
      readinessProbe: {exec: {command: [sh, -c, "pg_isready -d 'dbname=a host=primary'"]}}
    expect: []
  - about: its script sets the port
    container: {image: example.com/app, readinessProbe: {exec: {command: [sh, -c, "export PGPORT=5433; pg_isready"]}}}
    expect: []
  - about: envFrom sets it, under a prefix
    container: {image: example.com/app, envFrom: [{prefix: PG, configMapRef: {name: db}}], readinessProbe: {exec: {command: [pg_isready]}}}
    objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: db}, data: {HOST: primary}}]
    expect: []

postgresql:
  - about: -c sets the port
    container: {image: "postgres:16", args: [-c, port=5433, -c, max_connections=10]}
    expect: ["5433"]
  - about: the official image ignores Bitnami's variable
    container: {image: "postgres:16", env: &postgresql [{name: POSTGRESQL_PORT_NUMBER, value: "5433"}]}
    expect: ["5432"]
  - about: Bitnami's reads it
    container: {image: "docker.io/bitnami/postgresql:16", env: *postgresql}
    expect: ["5433"]

prometheus-operator:
  - about: the reloader's argument shows the version
    container: {image: example.com/renamed, args: ["--prometheus-config-reloader=example.com/reloader:v0.93.0"]}
    expect: [installed 0.93.0]

prometheus-operator-server:
  - about: the client CA counts only if its file exists
    container:
      image: quay.io/prometheus-operator/admission-webhook
      args: [--web.enable-tls=true, "--web.listen-address=:10250", --web.client-ca-file=/ca]
    expect: ["10250 tls client-certificate?"]

pulsar-proxy:
  - about: a script copies the variables into the file
    container:
      image: apachepulsar/pulsar-all:3.0.0
      command: [sh, -c, "bin/apply-config-from-env.py conf/proxy.conf && exec bin/pulsar proxy"]
      env: &pulsar
        - {name: webServicePort, value: "8080"}
        - {name: PULSAR_PREFIX_webServicePortTls, value: "8443"}
        - {name: tlsRequireTrustedClientCertOnConnect, value: "true"}
    expect: [8080 plain, 8443 tls client-certificate]
  - about: without it, they may do nothing
    container: {image: "apachepulsar/pulsar-all:3.0.0", command: [bin/pulsar, proxy], env: *pulsar}
    expect: ["8080? plain?", "8443? tls? client-certificate?"]

qdrant:
  - about: only HTTP verifies clients
    container:
      image: qdrant/qdrant:v1.12.0
      env: [{name: QDRANT__SERVICE__ENABLE_TLS, value: "true"}, {name: QDRANT__SERVICE__VERIFY_HTTPS_CLIENT_CERTIFICATE, value: "true"}]
    expect: [6333 tls client-certificate, 6334 tls]

redis:
  - about: the official image ignores Bitnami's variables
    container: {image: "redis:7", env: &redis [{name: REDIS_PORT_NUMBER, value: "6380"}, {name: ALLOW_EMPTY_PASSWORD, value: "yes"}]}
    expect: ["6379"]
  - about: Bitnami's reads them
    container: {image: "mirror.example.com/bitnami/redis:7.4", env: *redis}
    expect: ["6380"]
  - about: unless the command passes its scripts by
    container: {image: "bitnami/redis:7.4", command: [redis-server], env: *redis}
    expect: ["6379"]
  - about: the default port stays open beside a TLS port
    container: {image: "redis:7", args: [--tls-port, "6380"]}
    expect: ["6379", 6380 tls client-certificate]
  - about: Bitnami's TLS takes the default port
    container: {image: "bitnami/redis:7.4", env: [&secure {name: REDIS_TLS_ENABLED, value: "yes"}]}
    expect: [6379 tls client-certificate]
  - about: but leaves it open if it has another
    container: {image: "bitnami/redis:7.4", env: [*secure, {name: REDIS_TLS_PORT_NUMBER, value: "6380"}, {name: REDIS_TLS_AUTH_CLIENTS, value: "no"}]}
    expect: ["6379", 6380 tls]
  - about: its file is not in the render
    container: {image: "redis:7", args: [redis-server, /etc/redis/redis.conf]}
    expect: ["6379?"]

redis-cli:
  - about: its flags
    container: {image: example.com/app, readinessProbe: {exec: {command: [redis-cli, -p, "6380", --tls, ping]}}}
    expect: [calls 6380 tls]
  - about: another host
    container: {image: example.com/app, readinessProbe: {exec: {command: [redis-cli, -h, cache, ping]}}}
    expect: []

redpanda:
  - about: TLS settings join the listener of their name
    container: {image: "docker.redpanda.com/redpandadata/redpanda:v24.2.0"}
    files:
      /etc/redpanda/redpanda.yaml: |
        redpanda:
          admin: [{name: a, address: 0.0.0.0, port: 9644}, {name: b, address: 0.0.0.0, port: 9645}]
          admin_api_tls: [{name: b, enabled: true, require_client_auth: true}, {name: a, enabled: false}]
    expect: [9644 plain, 9645 tls client-certificate]

solr:
  - about: the official image ignores Bitnami's variable
    container: {image: "solr:9", env: &solr [{name: SOLR_PORT_NUMBER, value: "8984"}, {name: SOLR_SSL_ENABLED, value: "true"}, {name: SOLR_SSL_NEED_CLIENT_AUTH, value: "true"}]}
    expect: [8983 tls client-certificate]
  - about: Bitnami's reads it
    container: {image: "bitnami/solr:9", env: *solr}
    expect: [8984 tls client-certificate]

spring-boot:
  - about: the management port inherits, but the jar's settings are not read
    container: {image: example.com/app}
    files: {/config/application.yaml: "{server: {ssl: {key-store: /k, client-auth: need}}, management: {server: {port: 8081}}}"}
    expect: ["8080? tls? client-certificate?", "8081? tls? client-certificate?"]

thanos:
  - about: the gRPC flags leave HTTP alone
    container: {image: "quay.io/thanos/thanos:v0.37.0", args: [query, --grpc-server-tls-cert=/c, --grpc-server-tls-client-ca=/ca]}
    expect: [10901 tls client-certificate, "10902"]

vault:
  - about: each stanza is a listener, and a client CA alone demands nothing
    container: {image: "hashicorp/vault:1.18.1"}
    files:
      /vault/config/a.hcl: |
        listener "tcp" { address = "[::]:8200" tls_require_and_verify_client_cert = "true" }
        listener "tcp" { address = "[::]:8202" tls_client_ca_file = "/ca" }
        listener "tcp" { address = "127.0.0.1:8203" tls_disable = 1 }
    expect: [8200 tls client-certificate, 8202 tls, 8203 loopback plain]

vault-k8s:
  - about: the injector
    container: {image: "hashicorp/vault-k8s:1.5.0", env: [{name: AGENT_INJECT_LISTEN, value: ":8080"}]}
    expect: [8080 tls]

vault-operator:
  - about: its image
    container: {image: "ghcr.io/bank-vaults/vault-operator:v1.22.0"}
    expect: [installed 1.22.0]

victoriametrics:
  - about: repeated flags make a list, with one item for each address
    container:
      image: &victoria victoriametrics/victoria-metrics:v1.110.0
      args: ["-httpListenAddr=:8428,:8443", "-httpListenAddr=:8444", -tls=false, "-tls=true,true", "-mtls=false,true"]
    expect: [8428 plain, 8443 tls client-certificate, 8444 tls]
  - about: one item is for all addresses
    container: {image: *victoria, args: ["-httpListenAddr=:8428", "-httpListenAddr=:8443", -tls]}
    expect: [8428 tls, 8443 tls]
  - about: a variable may stand for a flag
    container: {image: *victoria, args: ["-httpListenAddr=:8428", -envflag.enable, -tls], env: [{name: VM_mtls, value: "true"}]}
    expect: ["8428? tls?"]

victoriametrics-operator:
  - about: a resource's flags
    objects:
      - {apiVersion: operator.victoriametrics.com/v1beta1, kind: VMAgent, metadata: {name: a}, spec: {extraArgs: {tls: "true"}}}
    expect: [8429 tls]

virtualcluster:
  - about: with its webhook on
    container: {image: virtualcluster/manager-amd64, args: [--master-prov=native, --enable-webhook=true]}
    expect: [mints a CA]

wget:
  - about: a URL with no port
    container: {image: example.com/app, readinessProbe: {exec: {command: [sh, -c, "wget -qO- http://127.0.0.1/ | grep ok"]}}}
    expect: [calls 80 plain]

zot:
  - about: up to 2.1.11 a CA demands a certificate
    container: {image: "ghcr.io/project-zot/zot:v2.1.11"}
    files: &zot
      /etc/zot/config.json: '{"storage": {"rootDirectory": "/d"}, "http": {"port": "5000", "tls": {"cert": "/c", "key": "/k", "cacert": "/ca"}}}'
    expect: [5000 tls client-certificate]
  - about: later it does not
    container: {image: "ghcr.io/project-zot/zot:v2.1.12"}
    files: *zot
    expect: [5000 tls]

spring-context-path:
  - about: the management port has no prefix
    container:
      image: example.com/console:1.0
      env: [{name: SERVER_SERVLET_CONTEXT_PATH, value: /console/}, {name: MANAGEMENT_SERVER_PORT, value: "9090"}]
    expect: ["8080? /console?", "9090?"]

rollout-operator:
  - about: it signs its own certificate by default
    container: {image: "grafana/rollout-operator:v0.29.0", args: [-server-tls.enabled=true]}
    expect: [8443 tls self-signed]
  - about: unless that is off
    container:
      image: grafana/rollout-operator:v0.29.0
      args: [-server-tls.enabled=true, -server-tls.self-signed-cert.enabled=false]
    expect: [8443 tls]

osixia-openldap:
  - about: from 1.4.0
    container: {image: "osixia/openldap:1.5.0"}
    expect: [reads LDAP_PORT LDAPS_PORT]
  - about: not before
    container: {image: "osixia/openldap:1.3.0"}
    expect: []

confluent-kafka:
  - about: the image's own script
    container: {image: "confluentinc/cp-kafka:7.6.0"}
    expect: [reads KAFKA_PORT KAFKA_ADVERTISED_PORT]
  - about: a shell may unset them
    container: {image: "confluentinc/cp-kafka:7.6.0", command: [sh, -c, "exec /scripts/start"]}
    expect: []

confluent-schema-registry:
  - about: the image's own script
    container: {image: "confluentinc/cp-schema-registry:7.6.0"}
    expect: [reads SCHEMA_REGISTRY_PORT]
