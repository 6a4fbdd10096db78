version: 1
source: >-
  The field descriptions in kube-apiserver 1.34's OpenAPI. Run: a Role with no resourceNames lets its
  subjects read every object of the resource.
# A path holds for all that lies below it. One with no leading slash may stand at any depth.
fields:
  - {kinds: [Role, ClusterRole], at: [/rules, /aggregationRule], stakes: privilege, absentMeansAll: true}
  - {kinds: [RoleBinding, ClusterRoleBinding], at: [/subjects, /roleRef], stakes: privilege}
  - {kinds: [NetworkPolicy, ResourceQuota, LimitRange], at: [/spec], stakes: privilege, absentMeansAll: true}
  - kinds: [MutatingWebhookConfiguration, ValidatingWebhookConfiguration]
    at: [/webhooks/*/rules, /webhooks/*/namespaceSelector, /webhooks/*/objectSelector, /webhooks/*/matchConditions]
    stakes: privilege
    absentMeansAll: true
  - kinds: [ValidatingAdmissionPolicy, ValidatingAdmissionPolicyBinding, MutatingAdmissionPolicy, MutatingAdmissionPolicyBinding]
    at: [/spec]
    stakes: privilege
    absentMeansAll: true
  - {kinds: [Service], at: [/spec/loadBalancerSourceRanges], stakes: privilege, absentMeansAll: true}
  - {kinds: [Service], at: [/spec/selector], stakes: privilege}
  - {kinds: [PodDisruptionBudget], at: [/spec/selector], stakes: privilege, emptyMeansAll: true}
  - {kinds: [PersistentVolumeClaim], at: [/spec/selector], absentMeansAll: true}
  - {kinds: [StorageClass], at: [/allowedTopologies], absentMeansAll: true}
  - {kinds: [Ingress], at: [/spec/rules/*/host], absentMeansAll: true}
  # A pod's labels decide which policies, Services and budgets hold for it.
  - {at: [template/metadata/labels, securityContext, automountServiceAccountToken], stakes: privilege}
  # An image decides what code runs with the pod's rights.
  - {at: [containers/*/image, initContainers/*/image], stakes: privilege}
  - at: [capabilities/drop, tolerations/*/key, tolerations/*/effect, secret/items, configMap/items]
    absentMeansAll: true
  - {at: [defaultMode, items/*/mode], octal: true}
  - {at: [caBundle], injected: true}
