# External Secrets.
- about: an ExternalSecret
  maker: {apiVersion: external-secrets.io/v1, kind: ExternalSecret}
  makes: [Secret shop]
  not: [ConfigMap shop, Secret other/shop]
- about: an ExternalSecret that creates or merges
  maker: {apiVersion: external-secrets.io/v1, kind: ExternalSecret, spec: {target: {name: login, creationPolicy: CreateOrMerge}}}
  makes: [Secret login]
  not: [Secret shop]
- about: an ExternalSecret that creates nothing
  maker: {apiVersion: external-secrets.io/v1, kind: ExternalSecret, spec: {target: {creationPolicy: None}}}
  not: [Secret shop]
- about: an ExternalSecret that merges into a Secret
  maker: {apiVersion: external-secrets.io/v1, kind: ExternalSecret, spec: {target: {creationPolicy: Merge}}}
  writesInto: [Secret shop]
  not: [Secret shop]
- about: an ExternalSecret that makes a ConfigMap
  maker: {apiVersion: external-secrets.io/v1, kind: ExternalSecret, spec: {target: {manifest: {apiVersion: v1, kind: ConfigMap}}}}
  makes: [ConfigMap shop]
  not: [Secret shop]
- about: an ExternalSecret that merges into a ConfigMap
  maker: {apiVersion: external-secrets.io/v1, kind: ExternalSecret, spec: {target: {creationPolicy: Merge, manifest: {apiVersion: v1, kind: ConfigMap}}}}
  writesInto: [ConfigMap shop]
  not: [ConfigMap shop]
- about: an ExternalSecret that merges into a named Secret
  maker: {apiVersion: external-secrets.io/v1, kind: ExternalSecret, spec: {target: {name: login, creationPolicy: Merge}}}
  writesInto: [Secret login]
  not: [Secret login]
- about: an ExternalSecret that makes a named ConfigMap
  maker: {apiVersion: external-secrets.io/v1, kind: ExternalSecret, spec: {target: {name: login, manifest: {apiVersion: v1, kind: ConfigMap}}}}
  makes: [ConfigMap login]
  not: [Secret login]
- about: an ExternalSecret that merges into a named ConfigMap
  maker: {apiVersion: external-secrets.io/v1, kind: ExternalSecret, spec: {target: {name: login, creationPolicy: Merge, manifest: {apiVersion: v1, kind: ConfigMap}}}}
  writesInto: [ConfigMap login]
  not: [ConfigMap login]
- about: a ClusterExternalSecret that makes a Secret of its own name
  maker: {apiVersion: external-secrets.io/v1, kind: ClusterExternalSecret, spec: {externalSecretSpec: {target: {creationPolicy: Owner}}}}
  makes: [Secret */shop]
  not: [Secret login]
- about: a ClusterExternalSecret that merges into a Secret of its own name
  maker: {apiVersion: external-secrets.io/v1, kind: ClusterExternalSecret, spec: {externalSecretSpec: {target: {creationPolicy: Merge}}}}
  writesInto: [Secret */shop]
  not: [Secret shop]
- about: a ClusterExternalSecret that makes a ConfigMap of its own name
  maker: {apiVersion: external-secrets.io/v1, kind: ClusterExternalSecret, spec: {externalSecretSpec: {target: {creationPolicy: Owner, manifest: {apiVersion: v1, kind: ConfigMap}}}}}
  makes: [ConfigMap */shop]
  not: [ConfigMap login]
- about: a ClusterExternalSecret that merges into a ConfigMap of its own name
  maker: {apiVersion: external-secrets.io/v1, kind: ClusterExternalSecret, spec: {externalSecretSpec: {target: {creationPolicy: Merge, manifest: {apiVersion: v1, kind: ConfigMap}}}}}
  writesInto: [ConfigMap */shop]
  not: [ConfigMap shop]
- about: a ClusterExternalSecret that makes a Secret of its ExternalSecrets' name
  maker: {apiVersion: external-secrets.io/v1, kind: ClusterExternalSecret, spec: {externalSecretName: login, externalSecretSpec: {target: {creationPolicy: Owner}}}}
  makes: [Secret */login]
  not: [Secret shop]
- about: a ClusterExternalSecret that merges into a Secret of its ExternalSecrets' name
  maker: {apiVersion: external-secrets.io/v1, kind: ClusterExternalSecret, spec: {externalSecretName: login, externalSecretSpec: {target: {creationPolicy: Merge}}}}
  writesInto: [Secret */login]
  not: [Secret login]
- about: a ClusterExternalSecret that makes a ConfigMap of its ExternalSecrets' name
  maker: {apiVersion: external-secrets.io/v1, kind: ClusterExternalSecret, spec: {externalSecretName: login, externalSecretSpec: {target: {creationPolicy: Owner, manifest: {apiVersion: v1, kind: ConfigMap}}}}}
  makes: [ConfigMap */login]
  not: [ConfigMap shop]
- about: a ClusterExternalSecret that merges into a ConfigMap of its ExternalSecrets' name
  maker: {apiVersion: external-secrets.io/v1, kind: ClusterExternalSecret, spec: {externalSecretName: login, externalSecretSpec: {target: {creationPolicy: Merge, manifest: {apiVersion: v1, kind: ConfigMap}}}}}
  writesInto: [ConfigMap */login]
  not: [ConfigMap login]
- about: a ClusterExternalSecret that makes a Secret of its target's name
  maker: {apiVersion: external-secrets.io/v1, kind: ClusterExternalSecret, spec: {externalSecretName: login, externalSecretSpec: {target: {name: keys, creationPolicy: Owner}}}}
  makes: [Secret */keys]
  not: [Secret login]
- about: a ClusterExternalSecret that merges into a Secret of its target's name
  maker: {apiVersion: external-secrets.io/v1, kind: ClusterExternalSecret, spec: {externalSecretName: login, externalSecretSpec: {target: {name: keys, creationPolicy: Merge}}}}
  writesInto: [Secret */keys]
  not: [Secret keys]
- about: a ClusterExternalSecret that makes a ConfigMap of its target's name
  maker: {apiVersion: external-secrets.io/v1, kind: ClusterExternalSecret, spec: {externalSecretName: login, externalSecretSpec: {target: {name: keys, creationPolicy: Owner, manifest: {apiVersion: v1, kind: ConfigMap}}}}}
  makes: [ConfigMap */keys]
  not: [ConfigMap login]
- about: a ClusterExternalSecret that merges into a ConfigMap of its target's name
  maker: {apiVersion: external-secrets.io/v1, kind: ClusterExternalSecret, spec: {externalSecretName: login, externalSecretSpec: {target: {name: keys, creationPolicy: Merge, manifest: {apiVersion: v1, kind: ConfigMap}}}}}
  writesInto: [ConfigMap */keys]
  not: [ConfigMap keys]

# Sealed Secrets, and the CSI driver.
- about: a SealedSecret
  maker: {apiVersion: bitnami.com/v1alpha1, kind: SealedSecret, spec: {template: {metadata: {name: login}}}}
  makes: [Secret shop]
  not: [Secret login]
- about: a SecretProviderClass
  maker: {apiVersion: secrets-store.csi.x-k8s.io/v1, kind: SecretProviderClass, spec: {secretObjects: [{secretName: login}, {secretName: keys}]}}
  makes: [Secret login, Secret keys]
  not: [Secret shop]

# Vault Secrets Operator.
- about: a VaultStaticSecret that creates
  maker: {apiVersion: secrets.hashicorp.com/v1beta1, kind: VaultStaticSecret, spec: {destination: {name: login, create: true}}}
  makes: [Secret login]
  not: [Secret shop]
- about: a VaultStaticSecret that does not create
  maker: {apiVersion: secrets.hashicorp.com/v1beta1, kind: VaultStaticSecret, spec: {destination: {name: login}}}
  writesInto: [Secret login]
  not: [Secret login]
- about: a VaultDynamicSecret that creates
  maker: {apiVersion: secrets.hashicorp.com/v1beta1, kind: VaultDynamicSecret, spec: {destination: {name: login, create: true}}}
  makes: [Secret login]
  not: [Secret shop]
- about: a VaultDynamicSecret that does not create
  maker: {apiVersion: secrets.hashicorp.com/v1beta1, kind: VaultDynamicSecret, spec: {destination: {name: login}}}
  writesInto: [Secret login]
  not: [Secret login]
- about: a VaultPKISecret that creates
  maker: {apiVersion: secrets.hashicorp.com/v1beta1, kind: VaultPKISecret, spec: {destination: {name: login, create: true}}}
  makes: [Secret login]
  not: [Secret shop]
- about: a VaultPKISecret that does not create
  maker: {apiVersion: secrets.hashicorp.com/v1beta1, kind: VaultPKISecret, spec: {destination: {name: login}}}
  writesInto: [Secret login]
  not: [Secret login]
- about: a HCPVaultSecretsApp that creates
  maker: {apiVersion: secrets.hashicorp.com/v1beta1, kind: HCPVaultSecretsApp, spec: {destination: {name: login, create: true}}}
  makes: [Secret login]
  not: [Secret shop]
- about: a HCPVaultSecretsApp that does not create
  maker: {apiVersion: secrets.hashicorp.com/v1beta1, kind: HCPVaultSecretsApp, spec: {destination: {name: login}}}
  writesInto: [Secret login]
  not: [Secret login]

# Bank-Vaults.
- about: a Vault without TLS
  maker: {apiVersion: vault.banzaicloud.com/v1alpha1, kind: Vault, spec: {config: {listener: {tcp: {tls_disable: true}}}}}
  makes: [Service shop, StatefulSet shop, Service shop-0, Service shop-configurer, Deployment shop-configurer, Secret shop-raw-config, Secret shop-unseal-keys]
  keys: {Secret shop-raw-config: [vault-config.json]}
  not: [Secret shop-tls, Service shop-web]
- about: a Vault that gives its CA to a namespace
  maker: {apiVersion: vault.banzaicloud.com/v1alpha1, kind: Vault, spec: {caNamespaces: [apps]}}
  besides: a Vault without TLS
  makes: [Secret shop-tls, Secret apps/shop-tls]
  keys: {Secret shop-raw-config: [vault-config.json]}
  not: [Secret other/shop-tls]
- about: a Vault that names its Secrets
  maker: {apiVersion: vault.banzaicloud.com/v1alpha1, kind: Vault, spec: {existingTlsSecretName: mine, caNamespaces: [apps], unsealConfig: {kubernetes: {secretName: keys, secretNamespace: safe}}}}
  makes: [Service shop, StatefulSet shop, Service shop-0, Service shop-configurer, Deployment shop-configurer, Secret shop-raw-config, Secret apps/mine, Secret safe/keys]
  keys: {Secret shop-raw-config: [vault-config.json]}
  not: [Secret mine, Secret keys, Secret shop-tls]

# mittwald's secret generator.
- about: a Secret with a generated key
  maker: {apiVersion: v1, kind: Secret, metadata: {annotations: {secret-generator.v1.mittwald.de/autogenerate: password}}}
  writesInto: [Secret shop]
  not: [Secret shop]
- about: a Secret with a generated key pair
  maker: {apiVersion: v1, kind: Secret, metadata: {annotations: {secret-generator.v1.mittwald.de/type: ssh-keypair}}}
  writesInto: [Secret shop]
  not: [Secret shop]
- about: a Secret that only states a length
  maker: {apiVersion: v1, kind: Secret, metadata: {annotations: {secret-generator.v1.mittwald.de/length: "40"}}}
  not: [Secret shop]
- about: a generated StringSecret
  maker: {apiVersion: secretgenerator.mittwald.de/v1alpha1, kind: StringSecret}
  makes: [Secret shop]
  not: [Secret other/shop]
- about: a generated BasicAuth
  maker: {apiVersion: secretgenerator.mittwald.de/v1alpha1, kind: BasicAuth}
  makes: [Secret shop]
  not: [Secret other/shop]
- about: a generated SSHKeyPair
  maker: {apiVersion: secretgenerator.mittwald.de/v1alpha1, kind: SSHKeyPair}
  makes: [Secret shop]
  not: [Secret other/shop]
