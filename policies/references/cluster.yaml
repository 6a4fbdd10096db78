version: 1
provides:
  - source: &cluster "Run: kube-apiserver and kube-controller-manager 1.34.3, with --use-service-account-credentials."
    makes: {kind: Service, name: kubernetes, namespace: default}
  - source: *cluster
    makes: {kind: ServiceAccount, name: default}
  - source: *cluster
    makes: {kind: ConfigMap, name: kube-root-ca.crt}
  - source: "Read: Kubernetes, plugin/pkg/auth/authorizer/rbac/bootstrappolicy/namespace_policy.go (04791b49)."
    makes: {kind: ConfigMap, name: extension-apiserver-authentication, namespace: kube-system}
  - source: *cluster
    makes: {kind: ClusterRole, names: [cluster-admin, admin, edit, view, "system:*"]}
  - source: *cluster
    makes: {kind: Role, names: [extension-apiserver-authentication-reader, "system:*"], namespace: kube-system}
  - source: *cluster
    makes: {kind: Role, name: "system:controller:bootstrap-signer", namespace: kube-public}
  # The controller manager makes one for each of its controllers.
  - source: *cluster
    makes:
      kind: ServiceAccount
      namespace: kube-system
      names:
        - attachdetach-controller
        - bootstrap-signer
        - certificate-controller
        - clusterrole-aggregation-controller
        - cronjob-controller
        - daemon-set-controller
        - deployment-controller
        - disruption-controller
        - endpoint-controller
        - endpointslice-controller
        - endpointslicemirroring-controller
        - ephemeral-volume-controller
        - expand-controller
        - generic-garbage-collector
        - horizontal-pod-autoscaler
        - job-controller
        - legacy-service-account-token-cleaner
        - namespace-controller
        - node-controller
        - persistent-volume-binder
        - pod-garbage-collector
        - pv-protection-controller
        - pvc-protection-controller
        - replicaset-controller
        - replication-controller
        - resource-claim-controller
        - resourcequota-controller
        - root-ca-cert-publisher
        - service-account-controller
        - service-cidrs-controller
        - statefulset-controller
        - token-cleaner
        - ttl-after-finished-controller
        - ttl-controller
        - validatingadmissionpolicy-status-controller
        - volumeattributesclass-protection-controller
  - source: "Run: kube-controller-manager 1.34.3."
    from: {group: apps, kind: StatefulSet}
    each: /spec/volumeClaimTemplates/*
    makes: {kind: PersistentVolumeClaim, name: "{/metadata/name}-{name}-#"}
