version: 1
# An annotation either has an object filled from another, or has it copied. Which namespaces get a
# copy is a list of patterns or a selector, so any may.
provides:
  - &reflector
    source: "Read: Reflector, Annotations.cs and the mirrors in src/ES.Kubernetes.Reflector/ (d1106013)."
    from: {group: "", kind: [Secret, ConfigMap]}
    each: /metadata/annotations/reflector.v1.k8s.emberstack.com~1reflects
    makes: &filled {kind: ^/kind, name: "{name}", onlyKeys: true}
  - &reflected
    <<: *reflector
    each: /metadata/annotations
    when:
      /reflector.v1.k8s.emberstack.com~1reflection-allowed: &on ["true", "True"]
      /reflector.v1.k8s.emberstack.com~1reflection-auto-enabled: *on
    makes: &copies {kind: ^/kind, name: "{name}", namespace: "*"}
  - <<: *reflected
    from: &certificate {group: cert-manager.io, kind: Certificate}
    each: /spec/secretTemplate/annotations
    makes: &of-certificate {kind: Secret, name: ^/spec/secretName, namespace: "*"}
  - <<: *reflected
    from: &sealed {group: bitnami.com, kind: SealedSecret}
    each: /spec/template/metadata/annotations
    makes: &of-sealed {kind: Secret, name: "{name}", namespace: "*"}
  - <<: *reflected
    from: &external {group: external-secrets.io, kind: ExternalSecret}
    each: &external-annotations [/spec/target/template/metadata/annotations, /metadata/annotations]
    makes: &of-external {kind: Secret, name: [^/spec/target/name, "{name}"], namespace: "*"}

  - &replicator
    source: "Read: kubernetes-replicator, replicate/common/consts.go and main.go (f535dd9d)."
    from: {group: "", kind: [Secret, ConfigMap]}
    each: /metadata/annotations/replicator.v1.mittwald.de~1replicate-from
    makes: *filled
  - &replicated
    <<: *replicator
    from: {group: "", kind: [Secret, ConfigMap, ServiceAccount]}
    each: /metadata/annotations
    unless:
      /replicator.v1.mittwald.de~1replicate-to: [null]
      /replicator.v1.mittwald.de~1replicate-to-matching: [null]
    makes: *copies
  - <<: *replicated
    from: {group: rbac.authorization.k8s.io, kind: Role}
  - <<: *replicated
    from: *certificate
    each: /spec/secretTemplate/annotations
    makes: *of-certificate
  - <<: *replicated
    from: *sealed
    each: /spec/template/metadata/annotations
    makes: *of-sealed
  - <<: *replicated
    from: *external
    each: *external-annotations
    makes: *of-external
