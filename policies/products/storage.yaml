version: 1
products:
  - name: minio
    source: >-
      Run: MinIO 2025-01-20, without TLS.
      Read: minio/minio, cmd/server-main.go, cmd/common-main.go and cmd/config-dir.go (7aac2a2), and
      bitnami/containers, bitnami/minio/2024/debian-11/rootfs/opt/bitnami/scripts/minio/run.sh (c190a56).
    when:
      any: [{command: minio}, {image: minio}]
    server:
      any:
        - image: [minio/minio, "bitnami*/minio"]
        - command: minio
    listeners:
      # Only public.crt and private.key in the certificate folder switch TLS on, and a render seldom
      # shows the files of a Secret.
      - role: web
        when: {not: {image: "bitnami*/minio"}}
        address: [--address, $MINIO_ADDRESS]
        defaultPort: 9000
        tls:
          any:
            - &folder {setting: [--certs-dir, --S], is: [/certs, /certs/], mounts: /certs/public.crt}
            - &home {mounts: /root/.minio/certs/public.crt}
        unread:
          any: [{setting: [--certs-dir, --S]}, *home]
        paths: [/minio/]
      # Bitnami's chart sets MINIO_SCHEME together with those files.
      - role: web
        when: {image: "bitnami*/minio"}
        address: [--address, $MINIO_API_PORT_NUMBER]
        defaultPort: 9000
        tls: &scheme
          any: [{setting: $MINIO_SCHEME, is: https}, *folder]
        unread: *scheme
        paths: [/minio/]

  - name: chartmuseum
    source: >-
      Read: helm/chartmuseum, pkg/config/vars.go and pkg/chartmuseum/router/router.go (09d63b8).
    when:
      any: [{image: chartmuseum}, {setting: [--storage-local-rootdir, $STORAGE_LOCAL_ROOTDIR]}]
    server:
      any:
        - image: [helm/chartmuseum, chartmuseum/chartmuseum, "bitnami*/chartmuseum"]
        - command: [chartmuseum]
    listeners:
      - role: web
        address: [--port, $PORT]
        host: listen-host
        defaultPort: 8080
        tls: {setting: tls-cert, all: [{setting: tls-key}]}
        clientCertificate: {setting: tls-ca-cert}
        certificate: tls-cert
        paths: [/health]

  - name: distribution
    source: >-
      Run: Distribution 2.8.2.
      Read: distribution/distribution, registry/registry.go and cmd/registry/config-dev.yml (0d6b721).
    when:
      any: [{setting: http.tls.clientcas}, {image: [registry, distribution]}]
    server:
      any:
        - image: [library/registry, distribution/distribution, distribution/registry,
           goharbor/registry-photon, "bitnami*/harbor-registry"]
        - command: [registry]
    envPrefix: REGISTRY_
    listeners:
      - role: web
        address: http.addr
        defaultPort: 5000
        tls: {setting: [http.tls.certificate, http.tls.letsencrypt.cachefile]}
        clientCertificate:
          setting: http.tls.clientcas
          not: {setting: http.tls.clientauth, is: [request-client-cert, verify-client-cert-if-given]}
        certificate: http.tls.certificate

  - name: zot
    source: >-
      Read: project-zot/zot, pkg/api/controller.go and pkg/api/config/config.go (v2.1.2, b843799), and
      controller.go of v2.1.11 and v2.1.12 (331a927), from which the handshake never demands a
      certificate.
    when: {setting: storage.rootDirectory, all: [{setting: http.port}]}
    server:
      any:
        - image: [project-zot/zot, project-zot/zot-linux-amd64, project-zot/zot-linux-arm64,
           project-zot/zot-minimal, project-zot/zot-minimal-linux-amd64,
           project-zot/zot-minimal-linux-arm64]
        - command: [zot]
    listeners:
      - role: web
        address: http.port
        host: http.address
        tls: {setting: http.tls.cert, all: [{setting: http.tls.key}]}
        clientCertificate:
          setting: http.tls.cacert
          versions: "<2.1.12"
          # Another way to log in, or an anonymous policy, makes the certificate optional.
          not:
            any: [{setting: http.auth}, {setting: http.accessControl}]
        certificate: http.tls.cert
        paths: [/v2, /livez, /readyz]

  - name: victoriametrics
    source: >-
      Run: VictoriaMetrics 1.79.5, which has no -mtls.
      Read: VictoriaMetrics/VictoriaMetrics, lib/httpserver/httpserver.go, lib/flagutil/array.go,
      lib/envflag/envflag.go, each app's main.go and docs/victoriametrics/vmagent_enterprise_flags.md
      (b7ef6cc). The default ports of the cluster and of VictoriaLogs are those of their public charts.
    when:
      any:
        - setting: [--httpListenAddr, --envflag.enable, --storageNode, --storageDataPath]
        - image: [victoria-metrics, victoria-logs, vmagent, vmalert, vmauth, vminsert, vmselect, vmstorage]
    server:
      image: [victoriametrics/victoria-metrics, victoriametrics/victoria-logs, victoriametrics/vmagent,
        victoriametrics/vmalert, victoriametrics/vmauth, victoriametrics/vminsert,
        victoriametrics/vmselect, victoriametrics/vmstorage,
        "bitnami*/victoriametrics-vmagent", "bitnami*/victoriametrics-vmalert",
        "bitnami*/victoriametrics-vmauth", "bitnami*/victoriametrics-vminsert",
        "bitnami*/victoriametrics-vmselect", "bitnami*/victoriametrics-vmstorage"]
    # With -envflag.enable, variables stand for flags. VM_ is the prefix of its charts.
    unread:
      setting: [$httpListenAddr, $tls, $mtls, $VM_httpListenAddr, $VM_tls, $VM_mtls]
      all: [{setting: --envflag.enable}]
    listFlags: [--httpListenAddr, --tls, --mtls, --tlsCertFile]
    listeners:
      - role: web
        address: --httpListenAddr
        defaultPort: [8427, 8428, 8429, 8480, 8481, 8482, 8880, 9428]
        tls: {setting: --tls, is: true}
        clientCertificate: {setting: --mtls, is: true}
        certificate: --tlsCertFile
        paths: [/health, /ready, /metrics]

  - name: victoriametrics-operator
    source: >-
      Read: VictoriaMetrics operator, the types in api/operator/v1beta1 (00215655, 00572247), and
      internal/controller/operator/factory/build/container.go (00572152). No operator was run.
