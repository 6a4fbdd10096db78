version: 1
provides:
  # cert-manager.
  - source: "Read: cert-manager, pkg/controller/certificates/issuing/internal/secret.go (2d0d7f7f)."
    from: {group: cert-manager.io, kind: Certificate}
    makes: &key-pair {kind: Secret, name: /spec/secretName, keys: [tls.crt, tls.key], moreKeys: true}

  # Its annotations. It skips a TLS block without hosts.
  - source: &shim "Read: cert-manager, pkg/controller/certificate-shim/sync.go (2d0d7f7f)."
    from: {group: networking.k8s.io, kind: Ingress}
    each: /spec/tls/*
    when: {/hosts: ["*"]}
    unless: &no-issuer
      ^/metadata/annotations/cert-manager.io~1issuer: [null]
      ^/metadata/annotations/cert-manager.io~1cluster-issuer: [null]
      ^/metadata/annotations/kubernetes.io~1tls-acme: [null, "false"]
    makes: {<<: *key-pair, name: /secretName}
  # This allows more than it makes: it also skips a listener that has no hostname, and a reference
  # into another namespace.
  - source: *shim
    from: {group: gateway.networking.k8s.io, kind: [Gateway, ListenerSet]}
    each: /spec/listeners/*/tls/certificateRefs/*
    unless: *no-issuer
    makes: {<<: *key-pair, name: /name, namespace: /namespace}

  # trust-manager. A target has a key and no name of its own.
  - &bundle
    source: "Read: trust-manager, pkg/bundle/ (fc1b53dd)."
    from: {group: trust.cert-manager.io, kind: Bundle}
    when: {/spec/target/configMap: ["*"]}
    makes: {kind: ConfigMap, name: "{name}", namespace: "*"}
  - <<: *bundle
    when: {/spec/target/secret: ["*"]}
    makes: {kind: Secret, name: "{name}", namespace: "*"}

  # OpenShift.
  - source: &service-ca "Read: OpenShift service-ca-operator, pkg/controller/api/api.go, servingcert/ and cabundleinjector/configmap.go (6391e070)."
    from: {group: "", kind: Service}
    each:
      - /metadata/annotations/service.beta.openshift.io~1serving-cert-secret-name
      - /metadata/annotations/service.alpha.openshift.io~1serving-cert-secret-name
    makes: {<<: *key-pair, name: "{}"}
  - source: *service-ca
    from: {group: "", kind: ConfigMap}
    each:
      - /metadata/annotations/service.beta.openshift.io~1inject-cabundle
      - /metadata/annotations/service.alpha.openshift.io~1inject-cabundle
      - /metadata/annotations/service.alpha.openshift.io~1inject-vulnerable-legacy-cabundle
    when: {"": ["true"]}
    makes: &injected {kind: ConfigMap, name: "{name}", onlyKeys: true}
  - source: "Read: OpenShift cluster-network-operator, pkg/names/names.go and pkg/controller/configmap_ca_injector/controller.go (2a6a57fe)."
    from: {group: "", kind: ConfigMap}
    when: {/metadata/labels/config.openshift.io~1inject-trusted-cabundle: ["true"]}
    makes: *injected
