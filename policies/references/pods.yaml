version: 1
references:
  - policy: probe-port
    source: &api The Kubernetes API reference.
    from: {trait: probe}
    to: {own: true}
    stakes: pod
  - policy: probe-port
    source: "Read: Kubernetes, pkg/kubelet/lifecycle/handlers.go (00bdb3fa)."
    from: {trait: container}
    each: /lifecycle/*/httpGet
    to: {own: true}
    member: {at: /port, of: ports}
    stakes: pod
    caveat: nothing shows that this port serves the hook's path

  - policy: config-reference
    keyPairPolicy: certificate-secret
    source: *api
    from: {trait: pod}
    each: /volumes/*/secret
    to: {kind: Secret, name: /secretName, optional: /optional}
    member: &items {each: /items/*, at: /key, of: keys}
    stakes: credentials
    verb: mounts
    kustomize: true
    absent: warn
  - policy: config-reference
    keyPairPolicy: certificate-secret
    source: *api
    from: {trait: pod}
    each: /volumes/*/projected/sources/*/secret
    to: {kind: Secret, name: /name, optional: /optional}
    member: *items
    stakes: credentials
    verb: mounts
    kustomize: true
  - &config
    policy: config-reference
    source: *api
    from: {trait: pod}
    each: [/volumes/*/configMap, /volumes/*/projected/sources/*/configMap]
    to: {kind: ConfigMap, name: /name, optional: /optional}
    member: *items
    stakes: credentials
    verb: mounts
    kustomize: true
    absent: warn
  - &variable
    <<: *config
    from: {trait: container}
    each: /env/*
    to: {kind: Secret, name: /valueFrom/secretKeyRef/name, optional: /valueFrom/secretKeyRef/optional}
    member: {at: /valueFrom/secretKeyRef/key, of: keys}
    verb: reads
  - <<: *variable
    to: {kind: ConfigMap, name: /valueFrom/configMapKeyRef/name, optional: /valueFrom/configMapKeyRef/optional}
    member: {at: /valueFrom/configMapKeyRef/key, of: keys}
  - <<: *variable
    each: /envFrom/*/secretRef
    to: {kind: Secret, name: /name, optional: /optional}
    member: null
  - <<: *variable
    each: /envFrom/*/configMapRef
    to: {kind: ConfigMap, name: /name, optional: /optional}
    member: null
  - &login
    policy: config-reference
    source: *api
    from: {trait: pod}
    each: /imagePullSecrets/*
    to: {kind: Secret, name: /name, holds: registryLogin}
    stakes: credentials
    verb: pulls with
    kustomize: true
  - <<: *login
    from: {group: "", kind: ServiceAccount}

  - policy: volume-reference
    source: *api
    from: {trait: container}
    each: [/volumeMounts/*, /volumeDevices/*]
    to: {own: true}
    member: {at: /name, of: volumes}
    stakes: pod
  - policy: volume-reference
    source: *api
    from: {trait: pod}
    each: /volumes/*/persistentVolumeClaim
    to: {kind: PersistentVolumeClaim, name: /claimName}
    stakes: credentials
    verb: mounts
    kustomize: true

  - &apart
    policy: workload-selector
    source: *api
    from: {trait: pod}
    each:
      - /affinity/podAntiAffinity/requiredDuringSchedulingIgnoredDuringExecution/*
      - /affinity/podAntiAffinity/preferredDuringSchedulingIgnoredDuringExecution/*/podAffinityTerm
      - /topologySpreadConstraints/*
    when: {/namespaceSelector: [null]}
    to: {kind: Pod, selector: /labelSelector}
    stakes: privilege
    verb: keeps away from
  - <<: *apart
    each: /affinity/podAffinity/requiredDuringSchedulingIgnoredDuringExecution/*
    when: {/namespaceSelector: [null], /namespaces: [null]}
    verb: runs beside
    absent: usual
