version: 1
references:
  - &call
    policy: webhook-service
    source: The Kubernetes API reference.
    from:
      group: admissionregistration.k8s.io
      kind: [MutatingWebhookConfiguration, ValidatingWebhookConfiguration]
    each: /webhooks/*/clientConfig
    to: {kind: Service, name: /service/name, namespace: /service/namespace}
    port: {at: /service/port, layer: service, takes: number, default: 443}
    stakes: traffic
    speaks: webhook
    byApiServer: true
    verb: calls
    kustomize: true
    absent: warn
  - <<: *call
    from: {group: apiregistration.k8s.io, kind: APIService}
    each: /spec
  # A sole version is never converted, but the API server still reads the Service's namespace and the caBundle,
  # written or injected.
  - <<: *call
    source: "Read: apiextensions-apiserver, pkg/apiserver/conversion/webhook_converter.go."
    from: &definitions {group: apiextensions.k8s.io, kind: CustomResourceDefinition}
    each: [/spec/conversion/webhook/clientConfig, /spec/conversion/webhookClientConfig]
    when: &converting {^/spec/conversion/strategy: [Webhook]}
    unless:
      ^/spec/versions/1: [null]
      /service/namespace: ["*"]
      /caBundle: [null]
      ^/metadata/annotations/cert-manager.io~1inject-ca-from: [null]
    unusedWhen: {^/spec/versions/1: [null]}
    kustomize: false

  - &injection
    policy: inject-ca
    source: cert-manager's page on the CA injector.
    from: &callers
      group: [admissionregistration.k8s.io, apiregistration.k8s.io]
      kind: [MutatingWebhookConfiguration, ValidatingWebhookConfiguration, APIService]
    each: /metadata/annotations
    unless: {/cert-manager.io~1inject-ca-from-secret: ["*"]}
    to: {kind: Certificate, name: {at: /cert-manager.io~1inject-ca-from, syntax: namespacedName}}
    stakes: credentials
    verb: trusts
  # On a CRD with no conversion webhook the annotations do nothing.
  - <<: *injection
    from: *definitions
    when: *converting
  - &direct
    policy: inject-ca
    source: cert-manager's page on the CA injector.
    from: *callers
    each: /metadata/annotations
    to: {kind: Secret, name: {at: /cert-manager.io~1inject-ca-from-secret, syntax: namespacedName}}
    stakes: credentials
    verb: trusts
  - <<: *direct
    from: *definitions
    when: *converting
