version: 1
references:
  - policy: rbac-binding
    source: &api The Kubernetes API reference.
    from: {group: rbac.authorization.k8s.io, kind: [RoleBinding, ClusterRoleBinding]}
    each: /subjects/*
    when: {/kind: [ServiceAccount]}
    to: {kind: ServiceAccount, name: /name, namespace: /namespace}
    stakes: privilege
    verb: binds
    kustomize: true
  - &role
    policy: rbac-binding
    source: *api
    from: {group: rbac.authorization.k8s.io, kind: RoleBinding}
    each: /roleRef
    to: {kind: {at: /kind, among: [Role, ClusterRole]}, name: /name}
    stakes: privilege
    verb: grants
    kustomize: true
    absent: warn
  - <<: *role
    from: {group: rbac.authorization.k8s.io, kind: ClusterRoleBinding}
    to: {kind: {at: /kind, among: [ClusterRole]}, name: /name}

  - &account
    policy: service-account
    source: *api
    from: {trait: pod}
    to: {kind: ServiceAccount, name: /serviceAccountName}
    stakes: credentials
    verb: runs as
    kustomize: true
  - <<: *account
    when: {/serviceAccountName: [null]}
    to: {kind: ServiceAccount, name: /serviceAccount}
    kustomize: false

  - policy: network-policy
    source: *api
    from: &policies {group: [networking.k8s.io, extensions], kind: NetworkPolicy}
    to: {kind: Pod, selector: /spec/podSelector}
    port: {each: /spec/ingress/*/ports/*, at: /port, layer: container, protocol: /protocol}
    stakes: privilege
    verb: guards
  - policy: network-policy
    source: *api
    from: *policies
    each: [/spec/ingress/*/from/*, /spec/egress/*/to/*]
    when: {/namespaceSelector: [null]}
    to: {kind: Pod, selector: /podSelector}
    stakes: privilege
    verb: admits
    absent: usual
  - policy: network-policy
    source: "Read: Cilium, pkg/policy/api/selector.go (0126bb84), pkg/labels and pkg/k8s/apis/cilium.io/const.go (0a0f0d9c)."
    from: {group: cilium.io, kind: CiliumNetworkPolicy}
    to:
      kind: Pod
      selector: /spec/endpointSelector
      keyPrefixes: ["k8s:", "any:"]
      unseenLabels: [io.kubernetes.pod.*, io.cilium.k8s.*, "reserved:*"]
    stakes: privilege
    verb: guards
    caveat: Cilium also matches labels of its own, which no render shows
