- about: a Secret that Reflector fills
  maker: {apiVersion: v1, kind: Secret, metadata: {annotations: {reflector.v1.k8s.emberstack.com/reflects: vault/login}}}
  writesInto: [Secret shop]
  not: [Secret other/shop]
- about: a Secret that Reflector copies
  maker: {apiVersion: v1, kind: Secret, metadata: {annotations: {reflector.v1.k8s.emberstack.com/reflection-allowed: "true", reflector.v1.k8s.emberstack.com/reflection-auto-enabled: "true"}}}
  makes: [Secret */shop]
  not: [ConfigMap shop]
- about: a ConfigMap that Reflector fills
  maker: {apiVersion: v1, kind: ConfigMap, metadata: {annotations: {reflector.v1.k8s.emberstack.com/reflects: vault/login}}}
  writesInto: [ConfigMap shop]
  not: [ConfigMap other/shop]
- about: a ConfigMap that Reflector copies
  maker: {apiVersion: v1, kind: ConfigMap, metadata: {annotations: {reflector.v1.k8s.emberstack.com/reflection-allowed: "true", reflector.v1.k8s.emberstack.com/reflection-auto-enabled: "true"}}}
  makes: [ConfigMap */shop]
  not: [Secret shop]
- about: a Certificate whose Secret Reflector copies
  maker: {apiVersion: cert-manager.io/v1, kind: Certificate, spec: {secretName: tls, secretTemplate: {annotations: {reflector.v1.k8s.emberstack.com/reflection-allowed: "true", reflector.v1.k8s.emberstack.com/reflection-auto-enabled: "true"}}}}
  makes: [Secret tls, Secret */tls]
  not: [Secret other/shop]
- about: a SealedSecret whose Secret Reflector copies
  maker: {apiVersion: bitnami.com/v1alpha1, kind: SealedSecret, spec: {template: {metadata: {annotations: {reflector.v1.k8s.emberstack.com/reflection-allowed: "true", reflector.v1.k8s.emberstack.com/reflection-auto-enabled: "true"}}}}}
  makes: [Secret shop, Secret */shop]
  not: [ConfigMap other/shop]
- about: an ExternalSecret whose template has Reflector copy it
  maker: {apiVersion: external-secrets.io/v1, kind: ExternalSecret, spec: {target: {name: login, template: {metadata: {annotations: {reflector.v1.k8s.emberstack.com/reflection-allowed: "true", reflector.v1.k8s.emberstack.com/reflection-auto-enabled: "true"}}}}}}
  makes: [Secret login, Secret */login]
  not: [Secret other/shop]
- about: an ExternalSecret whose annotations have Reflector copy it
  maker: {apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {annotations: {reflector.v1.k8s.emberstack.com/reflection-allowed: "true", reflector.v1.k8s.emberstack.com/reflection-auto-enabled: "true"}}}
  makes: [Secret shop, Secret */shop]
  not: [ConfigMap other/shop]
- about: a Secret that the replicator fills
  maker: {apiVersion: v1, kind: Secret, metadata: {annotations: {replicator.v1.mittwald.de/replicate-from: vault/login}}}
  writesInto: [Secret shop]
  not: [Secret other/shop]
- about: a Secret that the replicator copies
  maker: {apiVersion: v1, kind: Secret, metadata: {annotations: {replicator.v1.mittwald.de/replicate-to: apps}}}
  makes: [Secret */shop]
  not: [ConfigMap shop]
- about: a ConfigMap that the replicator fills
  maker: {apiVersion: v1, kind: ConfigMap, metadata: {annotations: {replicator.v1.mittwald.de/replicate-from: vault/login}}}
  writesInto: [ConfigMap shop]
  not: [ConfigMap other/shop]
- about: a ConfigMap that the replicator copies
  maker: {apiVersion: v1, kind: ConfigMap, metadata: {annotations: {replicator.v1.mittwald.de/replicate-to: apps}}}
  makes: [ConfigMap */shop]
  not: [Secret shop]
- about: a Certificate whose Secret the replicator copies
  maker: {apiVersion: cert-manager.io/v1, kind: Certificate, spec: {secretName: tls, secretTemplate: {annotations: {replicator.v1.mittwald.de/replicate-to: apps}}}}
  makes: [Secret tls, Secret */tls]
  not: [Secret other/shop]
- about: a SealedSecret whose Secret the replicator copies
  maker: {apiVersion: bitnami.com/v1alpha1, kind: SealedSecret, spec: {template: {metadata: {annotations: {replicator.v1.mittwald.de/replicate-to: apps}}}}}
  makes: [Secret shop, Secret */shop]
  not: [ConfigMap other/shop]
- about: an ExternalSecret whose template has the replicator copy it
  maker: {apiVersion: external-secrets.io/v1, kind: ExternalSecret, spec: {target: {name: login, template: {metadata: {annotations: {replicator.v1.mittwald.de/replicate-to: apps}}}}}}
  makes: [Secret login, Secret */login]
  not: [Secret other/shop]
- about: an ExternalSecret whose annotations have the replicator copy it
  maker: {apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {annotations: {replicator.v1.mittwald.de/replicate-to: apps}}}
  makes: [Secret shop, Secret */shop]
  not: [ConfigMap other/shop]
- about: a Secret that Reflector may copy, but only on request
  maker: {apiVersion: v1, kind: Secret, metadata: {annotations: {reflector.v1.k8s.emberstack.com/reflection-allowed: "true"}}}
  not: [Secret other/shop]
- about: a ServiceAccount that the replicator copies
  maker: {apiVersion: v1, kind: ServiceAccount, metadata: {annotations: {replicator.v1.mittwald.de/replicate-to-matching: team=a}}}
  makes: [ServiceAccount */shop]
  not: [Secret other/shop]
- about: a Role that the replicator copies
  maker: {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {annotations: {replicator.v1.mittwald.de/replicate-to: apps}}}
  makes: [Role */shop]
  not: [ClusterRole shop]
