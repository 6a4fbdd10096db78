version: 1
source: >-
  Read: kubernetes/website, content/en/docs/reference/using-api/deprecation-guide.md (01d82c56), which
  ends at 1.32, and the defaults.go of kubernetes/kubernetes for apps/v1beta1 (0613ae50) and
  extensions/v1beta1 (0031cb7a, and later copies) and batch/v2alpha1. What the guide lacks, alpha versions
  above all, is from the operations that kubernetes-client/python lists for each release from 1.14 to 1.36,
  and from the types in kubernetes/api at those tags. No API server of those versions was run.
removed:
  - apiVersions: [extensions/v1beta1]
    kinds: [Deployment]
    removedIn: "1.16"
    successor: apps/v1
    reshape: workload
    drops: [/spec/rollbackTo]
    # The largest 32-bit integer is how apps/v1 says "no limit".
    defaults:
      /spec/progressDeadlineSeconds: 2147483647
      /spec/revisionHistoryLimit: 2147483647
      /spec/strategy/rollingUpdate/maxSurge: 1
      /spec/strategy/rollingUpdate/maxUnavailable: 1
  - apiVersions: [apps/v1beta1]
    kinds: [Deployment]
    removedIn: "1.16"
    successor: apps/v1
    reshape: workload
    drops: [/spec/rollbackTo]
    defaults: {/spec/revisionHistoryLimit: 2}
  - apiVersions: [extensions/v1beta1]
    kinds: [DaemonSet]
    removedIn: "1.16"
    successor: apps/v1
    reshape: workload
    drops: [/spec/templateGeneration]
    defaults: {/spec/updateStrategy/type: OnDelete}
  - apiVersions: [apps/v1beta1]
    kinds: [StatefulSet]
    removedIn: "1.16"
    successor: apps/v1
    reshape: workload
    defaults: {/spec/updateStrategy/type: OnDelete}
  - {apiVersions: [apps/v1beta2], kinds: [Deployment, DaemonSet, StatefulSet], removedIn: "1.16", successor: apps/v1, reshape: workload}
  - {apiVersions: [extensions/v1beta1, apps/v1beta1, apps/v1beta2], kinds: [ReplicaSet], removedIn: "1.16", successor: apps/v1, reshape: workload}
  - {apiVersions: [extensions/v1beta1], kinds: [NetworkPolicy], removedIn: "1.16", successor: networking.k8s.io/v1}
  - {apiVersions: [extensions/v1beta1], kinds: [PodSecurityPolicy], removedIn: "1.16", byHand: &admission "Pod Security Admission replaces it, so switch it off in the chart's values"}

  - apiVersions: [extensions/v1beta1, networking.k8s.io/v1beta1]
    kinds: [Ingress]
    removedIn: "1.22"
    successor: networking.k8s.io/v1
    reshape: ingress
    schema:
      type: object
      properties:
        spec:
          type: object
          properties:
            ingressClassName: &string {type: string}
            backend: &backend
              type: object
              properties:
                serviceName: *string
                servicePort: {x-kubernetes-int-or-string: true}
                resource: {type: object, properties: {apiGroup: *string, kind: *string, name: *string}}
            tls:
              type: array
              items: {type: object, properties: {hosts: {type: array, items: *string}, secretName: *string}}
            rules:
              type: array
              items:
                type: object
                properties:
                  host: *string
                  http:
                    type: object
                    required: [paths]
                    properties:
                      paths:
                        type: array
                        items: {type: object, required: [backend], properties: {path: *string, pathType: *string, backend: *backend}}
  - {apiVersions: [networking.k8s.io/v1beta1], kinds: [IngressClass], removedIn: "1.22", successor: networking.k8s.io/v1}
  - apiVersions: [rbac.authorization.k8s.io/v1beta1]
    kinds: [Role, ClusterRole, RoleBinding, ClusterRoleBinding]
    removedIn: "1.22"
    successor: rbac.authorization.k8s.io/v1
  - {apiVersions: [apiregistration.k8s.io/v1beta1], kinds: [APIService], removedIn: "1.22", successor: apiregistration.k8s.io/v1}
  - {apiVersions: [coordination.k8s.io/v1beta1], kinds: [Lease], removedIn: "1.22", successor: coordination.k8s.io/v1}
  - {apiVersions: [scheduling.k8s.io/v1beta1], kinds: [PriorityClass], removedIn: "1.22", successor: scheduling.k8s.io/v1}
  - {apiVersions: [storage.k8s.io/v1beta1], kinds: [CSIDriver, CSINode, StorageClass, VolumeAttachment], removedIn: "1.22", successor: storage.k8s.io/v1}
  - apiVersions: [admissionregistration.k8s.io/v1beta1]
    kinds: [MutatingWebhookConfiguration, ValidatingWebhookConfiguration]
    removedIn: "1.22"
    byHand: v1 needs each webhook's sideEffects and review versions, which only its author knows
  - apiVersions: [apiextensions.k8s.io/v1beta1]
    kinds: [CustomResourceDefinition]
    removedIn: "1.22"
    byHand: v1 needs a structural schema for each version
  - {apiVersions: [certificates.k8s.io/v1beta1], kinds: [CertificateSigningRequest], removedIn: "1.22", byHand: v1 needs a signerName}

  - {apiVersions: [batch/v1beta1], kinds: [CronJob], removedIn: "1.25", successor: batch/v1}
  - {apiVersions: [policy/v1beta1], kinds: [PodDisruptionBudget], removedIn: "1.25", successor: policy/v1, reshape: budget}
  - {apiVersions: [policy/v1beta1], kinds: [PodSecurityPolicy], removedIn: "1.25", byHand: *admission}
  - {apiVersions: [node.k8s.io/v1beta1], kinds: [RuntimeClass], removedIn: "1.25", successor: node.k8s.io/v1}
  - {apiVersions: [discovery.k8s.io/v1beta1], kinds: [EndpointSlice], removedIn: "1.25", byHand: "in v1, nodeName and zone replace topology"}
  - {apiVersions: [autoscaling/v2beta1], kinds: [HorizontalPodAutoscaler], removedIn: "1.25", byHand: autoscaling/v2 gives each metric another shape}
  - {apiVersions: [autoscaling/v2beta2], kinds: [HorizontalPodAutoscaler], removedIn: "1.26", successor: autoscaling/v2}
  - {apiVersions: [storage.k8s.io/v1beta1], kinds: [CSIStorageCapacity], removedIn: "1.27", successor: storage.k8s.io/v1}

  - &flow
    apiVersions: [flowcontrol.apiserver.k8s.io/v1beta1]
    kinds: [FlowSchema, PriorityLevelConfiguration]
    removedIn: "1.26"
    byHand: its successor depends on the cluster's version, and renames the concurrency shares
  - {<<: *flow, apiVersions: [flowcontrol.apiserver.k8s.io/v1beta2], removedIn: "1.29"}
  - {<<: *flow, apiVersions: [flowcontrol.apiserver.k8s.io/v1beta3], removedIn: "1.32", byHand: "in v1, shares of 0 no longer mean 30"}
  - {<<: *flow, apiVersions: [flowcontrol.apiserver.k8s.io/v1alpha1], removedIn: "1.21"}

  - {apiVersions: [admissionregistration.k8s.io/v1beta1], kinds: &admission-policies [ValidatingAdmissionPolicy, ValidatingAdmissionPolicyBinding], removedIn: "1.34", successor: admissionregistration.k8s.io/v1}

  - apiVersions: [batch/v2alpha1]
    kinds: [CronJob]
    removedIn: "1.21"
    successor: batch/v1
    risk: unless it has history limits of its own, batch/v1 deletes old Jobs that batch/v2alpha1 kept
  - {apiVersions: [admissionregistration.k8s.io/v1alpha1], kinds: [InitializerConfiguration], removedIn: "1.14", byHand: &gone nothing of the same shape replaces it}
  - {apiVersions: [discovery.k8s.io/v1alpha1], kinds: [EndpointSlice], removedIn: "1.17", byHand: "in v1, nodeName and zone replace topology"}
  - {apiVersions: [auditregistration.k8s.io/v1alpha1], kinds: [AuditSink], removedIn: "1.19", byHand: *gone}
  - {apiVersions: [settings.k8s.io/v1alpha1], kinds: [PodPreset], removedIn: "1.20", byHand: *gone}
  - {apiVersions: [rbac.authorization.k8s.io/v1alpha1], kinds: [Role, ClusterRole], removedIn: "1.23", successor: rbac.authorization.k8s.io/v1}
  - {apiVersions: [rbac.authorization.k8s.io/v1alpha1], kinds: [RoleBinding, ClusterRoleBinding], removedIn: "1.23", byHand: "in v1, a subject has an apiGroup in place of its apiVersion"}
  - {apiVersions: [scheduling.k8s.io/v1alpha1], kinds: [PriorityClass], removedIn: "1.23", successor: scheduling.k8s.io/v1}
  - {apiVersions: [storage.k8s.io/v1alpha1], kinds: [VolumeAttachment], removedIn: "1.23", successor: storage.k8s.io/v1}
  - {apiVersions: [storage.k8s.io/v1alpha1], kinds: [CSIStorageCapacity], removedIn: "1.24", successor: storage.k8s.io/v1}
  - {apiVersions: [node.k8s.io/v1alpha1], kinds: [RuntimeClass], removedIn: "1.24", byHand: "v1 has no spec, and calls the runtimeHandler handler"}
  - {apiVersions: [networking.k8s.io/v1alpha1], kinds: [ClusterCIDR], removedIn: "1.29", byHand: *gone}
  - {apiVersions: [networking.k8s.io/v1alpha1], kinds: [IPAddress, ServiceCIDR], removedIn: "1.31", byHand: &depends "its successor depends on the cluster's version"}
  - {apiVersions: [admissionregistration.k8s.io/v1alpha1], kinds: *admission-policies, removedIn: "1.32", successor: admissionregistration.k8s.io/v1}
  - {apiVersions: [coordination.k8s.io/v1alpha1], kinds: [LeaseCandidate], removedIn: "1.32", byHand: *depends}
  - {apiVersions: [storage.k8s.io/v1alpha1], kinds: [VolumeAttributesClass], removedIn: "1.35", successor: storage.k8s.io/v1}
  - {apiVersions: [certificates.k8s.io/v1alpha1], kinds: [PodCertificateRequest], removedIn: "1.35", byHand: *depends}
  - {apiVersions: [storagemigration.k8s.io/v1alpha1], kinds: [StorageVersionMigration], removedIn: "1.35", byHand: *depends}
  - {apiVersions: [scheduling.k8s.io/v1alpha1], kinds: [Workload], removedIn: "1.36", byHand: *depends}
  - &resources
    apiVersions: [resource.k8s.io/v1alpha1]
    kinds: [PodScheduling, ResourceClaim, ResourceClaimTemplate, ResourceClass]
    removedIn: "1.27"
    byHand: later versions of this group have other kinds and fields
  - <<: *resources
    apiVersions: [resource.k8s.io/v1alpha2]
    kinds: [PodSchedulingContext, ResourceClaim, ResourceClaimParameters, ResourceClaimTemplate, ResourceClass, ResourceClassParameters, ResourceSlice]
    removedIn: "1.31"
  - {<<: *resources, apiVersions: [resource.k8s.io/v1alpha3], kinds: [PodSchedulingContext], removedIn: "1.32"}
  - {<<: *resources, apiVersions: [resource.k8s.io/v1alpha3], kinds: [DeviceClass, ResourceClaim, ResourceClaimTemplate, ResourceSlice], removedIn: "1.34"}
