version: 1
products:
  - name: controller-runtime
    source: >-
      Read: kubernetes-sigs/kubebuilder, testdata/project-v4/cmd/main.go (5c40072), and
      kubernetes-sigs/controller-runtime, pkg/webhook/server.go and pkg/manager/internal.go (86a0d40).
    listeners:
      - role: health
        address: ["--~health probe addr|address bind?", health.healthProbeBindAddress]
        tls: {always: false}
        paths: [/healthz, /readyz]
      # Whether metrics are secure by default differs from project to project.
      - role: metrics
        when: {setting: --metrics-secure}
        address: &metrics ["--~metrics addr|address bind?", metrics.bindAddress]
        tls: {setting: --metrics-secure, is: true}
        token: {setting: --metrics-secure, is: true}
      - role: metrics
        address: *metrics
        certificate: [--metrics-cert-path, --metrics-cert-dir]
        paths: [/metrics]
      - role: webhook
        when:
          any:
            - setting: [--webhook-cert-path, --webhook-cert-dir]
            - mounts: /tmp/k8s-webhook-server/serving-certs
        address: &webhook ["--~webhook port|addr|address bind|server?", webhook.port]
        defaultPort: 9443
        # A project may set another port in its code.
        unread: {not: {setting: *webhook}}
        tls: {always: true}
        certificate: [--webhook-cert-path, --webhook-cert-dir]
        defaultCertificate: /tmp/k8s-webhook-server/serving-certs

  - name: cluster-api
    source: >-
      Read: kubernetes-sigs/cluster-api, util/flags/manager.go (ae7ff04).
    listeners:
      - role: metrics
        address: --diagnostics-address
        tls: {not: {setting: --insecure-diagnostics, is: true}}
        paths: [/metrics]

  - name: kube-rbac-proxy
    source: >-
      Read: brancz/kube-rbac-proxy, cmd/kube-rbac-proxy/app/options/options.go and
      app/kube-rbac-proxy.go (898a9f4). It asks for a client certificate, and never demands one.
    listFlags: --ignore-paths
    listeners:
      - address: --secure-listen-address
        tls: {always: true}
        certificate: --tls-cert-file
        token: &proxies {setting: --upstream}
        openPaths: --ignore-paths
        selfSigned: {all: [*proxies], not: {setting: --tls-cert-file}}
      - address: --insecure-listen-address
        tls: {always: false}
      - role: health
        address: --proxy-endpoints-port
        tls: {always: true}
        paths: [/healthz]

  - name: kube-apiserver-style
    source: >-
      Read: kubernetes/apiserver, pkg/server/options/serving.go and pkg/server/secure_serving.go
      (24a394e), and kubernetes-sigs/metrics-server, cmd/metrics-server/app/options/options.go (087ef6b). It asks
      for a client certificate, and never demands one. Other programs have --secure-port too, and no tokens.
    listFlags: &open --authorization-always-allow-paths
    listeners:
      - address: --secure-port
        tls: {always: true}
        certificate: --tls-cert-file
        token:
          any:
            - image: metrics-server
            - setting: [*open, --authorization-kubeconfig, --authentication-kubeconfig]
        openPaths: *open

  - name: kube-scheduler
    source: >-
      Run: kube-scheduler 1.34.3. Read: the --help of kube-controller-manager 1.34.3.
    when:
      any:
        - image: [kube-scheduler, kube-controller-manager]
        - command: [kube-scheduler, kube-controller-manager]
      # Before 1.23 they also had a plain port.
      not: {setting: [--port, --address]}
    listFlags: *open
    listeners:
      - &control-plane
        when: {any: [{image: kube-scheduler}, {command: kube-scheduler}]}
        address: --secure-port
        host: --bind-address
        defaultPort: 10259
        tls: {always: true}
        certificate: --tls-cert-file
        token: {always: true}
        openPaths: *open
        paths: [/healthz, /metrics]
      - <<: *control-plane
        when: {any: [{image: kube-controller-manager}, {command: kube-controller-manager}]}
        defaultPort: 10257

  - name: common-flags
    source: The words that public charts use; no one product defines them.
    confirmed: false
    listeners:
      - address: ["--~listen|bind|http addr|address|port|listen web|server?", --~port, $PORT]
      - role: metrics
        address: "--~metric|metrics|prometheus|telemetry addr|address|port|listen bind|http|server?"
      - role: health
        address: "--~health|healthz|healthcheck|probe|probes addr|address|port|listen bind|http|server?"
        paths: [/health, /healthz, /ready, /readyz, /live, /livez]
      - role: webhook
        address: "--~webhook|webhooks|admission addr|address|port|listen bind|server|secure?"

  # A certificate and its key may as well be a client's, or another listener's, so this only offers a repair.
  - name: key-pair
    source: The words that public charts use; no one product defines them.
    confirmed: false
    when:
      all:
        - setting: &certificate "~cert|certificate|crt tls|ssl|https|server|serving http|web|file|path?"
        - setting: "~key tls|ssl|https|server|serving private|cert|http|web|file|path?"
      not:
        any:
          - {setting: "~tls|ssl|https enable|enabled|use", is: false}
          - setting: "~tls|ssl|https|secure addr|address|port listen|bind|server?"
          - setting: "--~health|healthz|metrics enable|enabled"
          # Beside a client's other settings, the pair is a client's too, unless its name says otherwise.
          - setting:
              - "~ca|cacert|root tls|ssl cert|file|path?"
              - "~servername tls|ssl"
              - "~skip verify insecure|tls|ssl?"
              - "--~server|servers|broker|brokers|endpoints kafka|bootstrap?"
            not: {setting: "~cert|certificate|crt server|serving|web|http|https tls|ssl|file|path?"}
    listeners:
      - address: "--~listen|bind addr|address|listen web|server?"
        orSolePort: true
        tls: {setting: *certificate}
        certificate: *certificate

  - name: cert-manager
    source: >-
      Read: cert-manager/cert-manager, deploy/charts/cert-manager/values.yaml and
      pkg/apis/certmanager/doc.go (2d0d7f7).
    installed:
      image: cert-manager-controller
      apiGroup: cert-manager.io
