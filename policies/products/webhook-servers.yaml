version: 1
products:
  - name: percona-xtradb-cluster-operator
    source: >-
      Read: percona/percona-xtradb-cluster-operator, pkg/webhook/hook.go and cmd/manager/main.go
      (v1.13.0). Up to 1.10.0 a standby blocks before it makes a CA. The release notes of 1.20.0
      (K8SPXC-1870) say that it saves its certificate; that code was not read.
    when:
      any: [{image: percona-xtradb-cluster-operator}, {command: percona-xtradb-cluster-operator}]
    replicaCa:
      versions: ">=1.11.0, <1.20.0"
      mayCreate: validatingwebhookconfigurations.admissionregistration.k8s.io
      shared:
        secret: pxc-webhook-ssl
        service: percona-xtradb-cluster-operator
      advice: Or create the Secret pxc-webhook-ssl yourself, or upgrade to 1.20.0.

  - name: kruise-game
    source: >-
      Read: openkruise/kruise-game, pkg/webhook/webhook.go and cloudprovider/config.go (d76ace2), and
      pkg/webhook/util/writer/fs.go (233c9e0), which keeps valid files that it finds in its folder;
      https://github.com/openkruise/kruise-game/issues/208
    when:
      any: [{image: kruise-game-manager}, {setting: --provider-config, is: /etc/kruise-game/config.toml}]
    replicaCa:
      when:
        not:
          any: [{setting: --enable-cert-generation, is: false}, {mounts: /tmp/webhook-certs}, {setting: --webhook-server-certs-dir}]
      advice: From 1.0.0, --enable-cert-generation=false lets it serve a mounted certificate.

  - name: virtualcluster
    source: >-
      Read: kubernetes-sigs/cluster-api-provider-nested,
      virtualcluster/pkg/webhook/virtualcluster/virtualcluster_webhook.go and
      virtualcluster/cmd/manager/main.go (4d19ac6).
    when:
      any: [{setting: --master-prov}, {podLabel: virtualcluster-webhook}]
    replicaCa:
      when: {setting: --enable-webhook, is: true}

  - name: rollout-operator
    source: >-
      Read: grafana/rollout-operator, cmd/rollout-operator/main.go (d884049).
    when: {setting: --server-tls.enabled, is: true}
    server: {image: grafana/rollout-operator}
    listeners:
      - role: webhook
        when: {image: rollout-operator}
        address: --server-tls.port
        defaultPort: 8443
        tls: {always: true}
        selfSigned: {setting: --server-tls.self-signed-cert.enabled, is: true, default: true}
        selfSignedName: --server-tls.self-signed-cert.dns-name
        defaultSelfSignedService: rollout-operator
