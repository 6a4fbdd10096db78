# Names, labels and selectors. docs/development.md gives the keys of a row.
version: 1
rules:
  - of: [object, core.v1.PodTemplateSpec, core.v1.PersistentVolumeClaimTemplate]
    source: k8s.io/apimachinery/pkg/api/validation
    rows:
      - {field: /metadata/labels, keys: label-key}
      - {field: /metadata/labels/*, is: label-value}
      - {field: /metadata/annotations, keys: annotation-key}
      - {field: /metadata/annotations, mostBytes: 262144}

  - of: [core.v1.Service]
    source: k8s.io/kubernetes/pkg/apis/core/validation
    rows:
      - {field: /metadata/name, is: dns-label}
      - {field: /metadata/name, is: letter-first, liftedIn: "1.36"}
  - of: [core.v1.Namespace, apps.v1.StatefulSet]
    source: k8s.io/kubernetes/pkg/apis/{core,apps}/validation
    rows:
      - {field: /metadata/name, is: dns-label}
  - of: [batch.v1.CronJob]
    source: k8s.io/kubernetes/pkg/apis/batch/validation
    rows:
      - {field: /metadata/name, longest: 52}
  - of: [batch.v1.Job]
    source: k8s.io/kubernetes/pkg/registry/batch/job, which makes the name a label of the pods
    rows:
      - {field: /metadata/name, longest: 63, unless: {/spec/manualSelector: [true]}}
  - of: [rbac.v1.Role, rbac.v1.RoleBinding, rbac.v1.ClusterRole, rbac.v1.ClusterRoleBinding, policy.v1.PodDisruptionBudget]
    source: k8s.io/kubernetes/pkg/apis/{rbac,policy}/validation
    rows:
      - {field: /metadata/name, is: path-segment}
      - &named {field: /metadata, atLeastOne: [/name, /generateName], says: needs a name}
  - of: [core.v1.Service, core.v1.Namespace, apps.v1.StatefulSet, kube-aggregator.pkg.apis.apiregistration.v1.APIService]
    source: k8s.io/apimachinery/pkg/api/validation
    rows:
      - *named
  - of:
      - admissionregistration.v1.MutatingWebhookConfiguration
      - admissionregistration.v1.ValidatingAdmissionPolicy
      - admissionregistration.v1.ValidatingAdmissionPolicyBinding
      - admissionregistration.v1.ValidatingWebhookConfiguration
      - apps.v1.DaemonSet
      - apps.v1.Deployment
      - apps.v1.ReplicaSet
      - autoscaling.v1.HorizontalPodAutoscaler
      - autoscaling.v2.HorizontalPodAutoscaler
      - batch.v1.CronJob
      - batch.v1.Job
      - core.v1.ConfigMap
      - core.v1.Endpoints
      - core.v1.PersistentVolume
      - core.v1.Pod
      - core.v1.ReplicationController
      - core.v1.ResourceQuota
      - core.v1.Secret
      - core.v1.ServiceAccount
      - networking.v1.Ingress
      - networking.v1.IngressClass
      - networking.v1.NetworkPolicy
      - node.v1.RuntimeClass
      - resource.v1.DeviceClass
      - scheduling.v1.PriorityClass
      - storage.v1.StorageClass
    source: k8s.io/apimachinery/pkg/api/validation
    rows:
      - {field: /metadata/name, is: dns-subdomain}
      - *named
  # The server overlooks the namespace of a cluster-wide object.
  - of:
      - apps.v1.DaemonSet
      - apps.v1.Deployment
      - apps.v1.StatefulSet
      - batch.v1.CronJob
      - batch.v1.Job
      - core.v1.ConfigMap
      - core.v1.Pod
      - core.v1.Secret
      - core.v1.Service
      - core.v1.ServiceAccount
      - networking.v1.Ingress
      - rbac.v1.Role
      - rbac.v1.RoleBinding
    source: k8s.io/apimachinery/pkg/api/validation
    rows:
      - {field: /metadata/namespace, is: dns-label}
  # With no name, the server makes one up.
  - of: [core.v1.LimitRange]
    source: k8s.io/kubernetes/pkg/registry/core/limitrange
    rows:
      - {field: /metadata/name, is: dns-subdomain}
  # A StatefulSet's claim templates have this type too, and their metadata is not judged.
  - of: [core.v1.PersistentVolumeClaim]
    source: k8s.io/kubernetes/pkg/apis/core/validation
    rows:
      - {field: /metadata/name, is: dns-subdomain, unless: &template {^/kind: [StatefulSet]}}
      - {<<: *named, unless: *template}

  # An autoscaler hands its metrics' selectors on unread.
  - of: [meta.v1.LabelSelector]
    source: k8s.io/apimachinery/pkg/apis/meta/v1/validation
    rows:
      - {field: /matchLabels, keys: label-key, unless: &metric {^/kind: [HorizontalPodAutoscaler]}}
      - {field: /matchLabels/*, is: label-value, unless: *metric}
  - of: [meta.v1.LabelSelectorRequirement]
    source: k8s.io/apimachinery/pkg/apis/meta/v1/validation
    rows:
      - {requires: [key, operator], unless: *metric}
      - {field: /key, is: label-key, unless: *metric}
      - {field: /operator, oneOf: [In, NotIn, Exists, DoesNotExist], unless: *metric}
      - {requires: [values], when: {/operator: [In, NotIn]}, unless: *metric}
      - {forbids: [values], when: {/operator: [Exists, DoesNotExist]}, unless: *metric}
      - {field: /values/*, is: label-value, unless: *metric}
