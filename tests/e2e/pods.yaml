# Broken renders for test_node.py. Each has its `policy`, and the `symptom` that an event, a status or a log shows.
# `container` and `pod` are merged into a Deployment, with `files` at /config. `explained: false` marks a symptom that is the
# application's own. With `options` a repair is unsafe, and with `mended: false` there is none.
a probe names a port that the container lacks:
  policy: probe-port
  symptom: 'parsing "api-port": invalid syntax'
  container:
    command: &httpd [sh, -c, "mkdir /w; echo ok >/w/ready; exec httpd -f -p 8080 -h /w"]
    ports: [{name: http-api, containerPort: 8080}]
    readinessProbe: {httpGet: {path: /ready, port: api-port}}

a probe keeps the default port:
  policy: probe-port
  symptom: "connect: connection refused"
  container:
    <<: &prometheus
      image: lab.test/prom/prometheus:v2.34.0
      command: [prometheus, --config.file=/config/prometheus.yml]
      volumeMounts: [{name: config, mountPath: /config}]
    args: ["--web.listen-address=:9095"]
    ports: [{name: web, containerPort: 9095}]
    readinessProbe: {httpGet: {path: /-/ready, port: 9090}}
  files: &config {prometheus.yml: "{}"}

an exec probe keeps the default port:
  policy: probe-port
  symptom: "Connection refused"
  explained: false
  container:
    <<: *prometheus
    args: ["--web.listen-address=:9095"]
    ports: [{name: web, containerPort: 9095}]
    readinessProbe: {exec: {command: [wget, -q, -O, /dev/null, "http://127.0.0.1:9090/-/ready"]}}
  files: *config

the declared port stays behind:
  policy: service-target-port
  symptom: "connect: connection refused"
  container:
    <<: *prometheus
    args: ["--web.listen-address=:9095"]
    ports: &web [{name: web, containerPort: 9090}]
    readinessProbe: &ready {httpGet: {path: /-/ready, port: web}}
  files: *config
  objects:
    - {apiVersion: v1, kind: Service, metadata: {name: app}, spec: {selector: {app: app}, ports: [{port: 80, targetPort: web}]}}

a plain probe meets TLS:
  policy: probe-scheme
  symptom: "statuscode: 400"
  container:
    <<: *prometheus
    args: &with-web-config [--web.config.file=/config/web.yml, "--web.listen-address=:9090"]
    ports: *web
    readinessProbe: *ready
  files:
    <<: *config
    web.yml: "tls_server_config: {cert_file: /config/tls.crt, key_file: /config/tls.key}"

a probe has no client certificate:
  policy: probe-mtls
  symptom: "tls: bad certificate"
  container:
    <<: *prometheus
    args: *with-web-config
    ports: *web
    readinessProbe: {httpGet: {path: /-/ready, port: web, scheme: HTTPS}}
  files:
    <<: *config
    web.yml: |
      tls_server_config:
        {cert_file: /config/tls.crt, key_file: /config/tls.key, client_ca_file: /config/ca.crt, client_auth_type: RequireAndVerifyClientCert}

a probe lacks the prefix:
  policy: probe-path
  symptom: "statuscode: 404"
  container: {<<: *prometheus, args: [--web.route-prefix=/prom], ports: *web, readinessProbe: *ready}
  files: *config

a variable names a key that the Secret lacks:
  policy: config-reference
  symptom: couldn't find key admin_password
  container:
    env: [{name: PASSWORD, valueFrom: {secretKeyRef: {name: login, key: admin_password}}}]
  objects: [{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {admin-password: example}}]

a volume names a key that the ConfigMap lacks:
  policy: config-reference
  symptom: references non-existent config key
  container: {volumeMounts: [{name: settings, mountPath: /settings}]}
  pod: {volumes: [{name: settings, configMap: {name: settings, items: [{key: app_conf, path: app.conf}]}}]}
  objects: &settings [{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {app.conf: "workers = 4"}}]

a volume names a ConfigMap without the release's prefix:
  policy: config-reference
  symptom: configmap "settings" not found
  options: &unsafe [--unsafe-fixes]
  name: shop-app
  container: {volumeMounts: [{name: settings, mountPath: /settings}]}
  pod: {volumes: [{name: settings, configMap: {name: settings}}]}
  objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: shop-settings}, data: {app.conf: "workers = 4"}}]

a subPath is no key:
  policy: config-reference
  symptom: Is a directory
  explained: false
  container:
    volumeMounts: [{name: settings, mountPath: /app.conf, subPath: app.cfg}]
    readinessProbe: {exec: {command: [cat, /app.conf]}}
  pod: {volumes: [{name: settings, configMap: {name: settings}}]}
  objects: *settings

a variable is defined too late:
  policy: pod-start
  symptom: "the URL is http://$(HOST)/"
  explained: false
  container:
    env: [{name: URL, value: "http://$(HOST)/"}, {name: HOST, value: example.test}]
    readinessProbe: {exec: {command: [sh, -c, 'echo "the URL is $URL"; test "$URL" = http://example.test/']}}

a variable holds a failed printf:
  policy: template-residue
  symptom: "invalid number"
  explained: false
  container:
    command: [sh, -c, 'exec sleep "$SECONDS_TO_RUN"']
    env: [{name: SECONDS_TO_RUN, value: "%!s(int64=86400)"}]
    readinessProbe: {exec: {command: [sleep, "0.5"]}}

a tag is a float:
  policy: template-residue
  symptom: invalid reference format
  options: *unsafe
  container: {image: "lab.test/base:2.0240131e+07"}

an image has a scheme:
  policy: pod-start
  symptom: invalid reference format
  options: *unsafe
  container: {image: "https://lab.test/base:1"}

a Service overwrites a setting:
  policy: service-link
  symptom: "tcp://"
  explained: false
  options: *unsafe
  container:
    command: [sh, -c, 'echo "port ${WEB_PORT:-8080}"; exec httpd -f -p "${WEB_PORT:-8080}"']
    readinessProbe: {tcpSocket: {port: 8080}}
  objects:
    - {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: app}, ports: [{port: 8080}]}}

root under runAsNonRoot:
  policy: pod-start
  symptom: breaks non-root policy
  mended: false
  container: {securityContext: {runAsUser: 0}}
  pod: {securityContext: {runAsNonRoot: true}}

a StatefulSet's name is too long:
  policy: pod-start
  symptom: must be no more than 63
  mended: false
  kind: StatefulSet
  name: a-name-of-fifty-six-characters-which-no-label-can-hold-x
