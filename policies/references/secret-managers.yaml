version: 1
provides:
  # External Secrets. The policy Merge makes nothing, but adds keys to what exists. With a manifest, the
  # target is of that kind and no Secret.
  - &external
    source: "Read: External Secrets, apis/externalsecrets/v1/externalsecret_types.go, pkg/controllers/externalsecret/ and clusterexternalsecret/ (cc5bfbc2)."
    from: {group: external-secrets.io, kind: ExternalSecret}
    when: {/spec/target/creationPolicy: &creating [null, Owner, Orphan, CreateOrMerge]}
    unless: {/spec/target/manifest: ["*"]}
    makes: &target {kind: Secret, name: [/spec/target/name, "{name}"]}
  - <<: *external
    when: {/spec/target/creationPolicy: [Merge]}
    makes: {<<: *target, onlyKeys: true}
  - <<: *external
    unless: {}
    makes: {<<: *target, kind: /spec/target/manifest/kind}
  - <<: *external
    when: {/spec/target/creationPolicy: [Merge]}
    unless: {}
    makes: {<<: *target, kind: /spec/target/manifest/kind, onlyKeys: true}
  - &everywhere
    <<: *external
    from: {group: external-secrets.io, kind: ClusterExternalSecret}
    when: {/spec/externalSecretSpec/target/creationPolicy: *creating}
    unless: {/spec/externalSecretSpec/target/manifest: ["*"]}
    makes: &targets {kind: Secret, name: [/spec/externalSecretSpec/target/name, /spec/externalSecretName, "{name}"], namespace: "*"}
  - <<: *everywhere
    when: {/spec/externalSecretSpec/target/creationPolicy: [Merge]}
    makes: {<<: *targets, onlyKeys: true}
  - <<: *everywhere
    unless: {}
    makes: {<<: *targets, kind: /spec/externalSecretSpec/target/manifest/kind}
  - <<: *everywhere
    when: {/spec/externalSecretSpec/target/creationPolicy: [Merge]}
    unless: {}
    makes: {<<: *targets, kind: /spec/externalSecretSpec/target/manifest/kind, onlyKeys: true}

  # Sealed Secrets. A name in spec.template.metadata is ignored.
  - source: "Read: Sealed Secrets, pkg/apis/sealedsecrets/v1alpha1/sealedsecret_expansion.go (86671a88)."
    from: {group: bitnami.com, kind: SealedSecret}
    makes: {kind: Secret, name: "{name}"}

  # Secrets Store CSI driver. The Secret exists only while a pod mounts the class.
  - source: "Read: Secrets Store CSI driver, controllers/secretproviderclasspodstatus_controller.go (0aad886f)."
    from: {group: secrets-store.csi.x-k8s.io, kind: SecretProviderClass}
    each: /spec/secretObjects/*
    makes: {kind: Secret, name: /secretName}

  # Vault Secrets Operator. Without create, it writes into a Secret that exists.
  - &synced
    source: "Read: Vault Secrets Operator, api/v1beta1/common.go and each kind's types (9b840a5a)."
    from: {group: secrets.hashicorp.com, kind: [VaultStaticSecret, VaultDynamicSecret, VaultPKISecret, HCPVaultSecretsApp]}
    when: {/spec/destination/create: [true]}
    makes: {kind: Secret, name: /spec/destination/name}
  - <<: *synced
    when: {/spec/destination/create: [null, false]}
    makes: {kind: Secret, name: /spec/destination/name, onlyKeys: true}

  # Bank-Vaults. Each pod has a Service of its own.
  - &vault
    source: "Read: Bank-Vaults vault-operator, pkg/controller/vault/vault_controller.go and pkg/apis/vault/v1alpha1/vault_types.go (76407678)."
    from: {group: vault.banzaicloud.com, kind: Vault}
    makes: {kind: [Service, StatefulSet], name: "{name}"}
  - <<: *vault
    makes: {kind: Service, name: "{name}-#"}
  - <<: *vault
    makes: {kind: [Service, Deployment], name: "{name}-configurer"}
  - <<: *vault
    makes: {kind: Secret, name: "{name}-raw-config", keys: [vault-config.json]}
  - <<: *vault
    when: {/spec/existingTlsSecretName: [null]}
    unless: {/spec/config/listener/tcp/tls_disable: [true, "true", 1, "1"]}
    makes: {kind: Secret, name: "{name}-tls"}
  # It copies its CA into the namespaces that caNamespaces lists, where `*` is all.
  - <<: *vault
    each: /spec/caNamespaces/*
    makes: {kind: Secret, name: [^/spec/existingTlsSecretName, "{name}-tls"], namespace: "{}"}
  - <<: *vault
    makes:
      kind: Secret
      name: [/spec/unsealConfig/kubernetes/secretName, "{name}-unseal-keys"]
      namespace: /spec/unsealConfig/kubernetes/secretNamespace

  # mittwald's secret generator.
  - source: &generator "Read: kubernetes-secret-generator, pkg/controller/secret/ and pkg/controller/crd/ (36f74dd3)."
    from: {group: "", kind: Secret}
    each:
      - /metadata/annotations/secret-generator.v1.mittwald.de~1autogenerate
      - /metadata/annotations/secret-generator.v1.mittwald.de~1type
    makes: {kind: Secret, name: "{name}", onlyKeys: true}
  - source: *generator
    from: {group: secretgenerator.mittwald.de, kind: [StringSecret, BasicAuth, SSHKeyPair]}
    makes: {kind: Secret, name: "{name}"}
