# What Kustomize 5.8.1 knows of kinds, so that --patches gives its results. It is Kustomize's knowledge, not the
# API server's: its schemas are those of Kubernetes 1.21, and it replaces the lists of any newer kind whole.
# tests/e2e/test_user_patches.py compares each merged list and each reference with the real program.

# The type of each kind, and the fields of each type that lead to a list that is merged. A list with no merge keys
# holds scalars. Source: kubernetes-sigs/kustomize, kyaml/openapi/kubernetesapi/v1_21_2/swagger.pb
kinds:
  admissionregistration.k8s.io/v1:
    MutatingWebhookConfiguration: admissionregistration.v1.MutatingWebhookConfiguration
    ValidatingWebhookConfiguration: admissionregistration.v1.ValidatingWebhookConfiguration
  admissionregistration.k8s.io/v1beta1:
    MutatingWebhookConfiguration: admissionregistration.v1beta1.MutatingWebhookConfiguration
    ValidatingWebhookConfiguration: admissionregistration.v1beta1.ValidatingWebhookConfiguration
  apiextensions.k8s.io/v1:
    CustomResourceDefinition: MetadataOnly
  apiextensions.k8s.io/v1beta1:
    CustomResourceDefinition: MetadataOnly
  apiregistration.k8s.io/v1:
    APIService: apiregistration.v1.APIService
  apiregistration.k8s.io/v1beta1:
    APIService: apiregistration.v1beta1.APIService
  apps/v1:
    ControllerRevision: MetadataOnly
    DaemonSet: apps.v1.DaemonSet
    Deployment: apps.v1.Deployment
    ReplicaSet: apps.v1.ReplicaSet
    StatefulSet: apps.v1.StatefulSet
  authentication.k8s.io/v1:
    TokenRequest: MetadataOnly
    TokenReview: MetadataOnly
  authentication.k8s.io/v1beta1:
    TokenReview: MetadataOnly
  authorization.k8s.io/v1:
    LocalSubjectAccessReview: MetadataOnly
    SelfSubjectAccessReview: MetadataOnly
    SelfSubjectRulesReview: MetadataOnly
    SubjectAccessReview: MetadataOnly
  authorization.k8s.io/v1beta1:
    LocalSubjectAccessReview: MetadataOnly
    SelfSubjectAccessReview: MetadataOnly
    SelfSubjectRulesReview: MetadataOnly
    SubjectAccessReview: MetadataOnly
  autoscaling/v1:
    HorizontalPodAutoscaler: MetadataOnly
    Scale: MetadataOnly
  autoscaling/v2beta1:
    HorizontalPodAutoscaler: MetadataOnly
  autoscaling/v2beta2:
    HorizontalPodAutoscaler: MetadataOnly
  batch/v1:
    CronJob: batch.v1.CronJob
    Job: batch.v1.Job
  batch/v1beta1:
    CronJob: batch.v1beta1.CronJob
  certificates.k8s.io/v1:
    CertificateSigningRequest: MetadataOnly
  certificates.k8s.io/v1beta1:
    CertificateSigningRequest: MetadataOnly
  coordination.k8s.io/v1:
    Lease: MetadataOnly
  coordination.k8s.io/v1beta1:
    Lease: MetadataOnly
  discovery.k8s.io/v1:
    EndpointSlice: MetadataOnly
  discovery.k8s.io/v1beta1:
    EndpointSlice: MetadataOnly
  events.k8s.io/v1:
    Event: MetadataOnly
  events.k8s.io/v1beta1:
    Event: MetadataOnly
  extensions/v1beta1:
    Ingress: MetadataOnly
  flowcontrol.apiserver.k8s.io/v1beta1:
    FlowSchema: MetadataOnly
    PriorityLevelConfiguration: MetadataOnly
  networking.k8s.io/v1:
    Ingress: MetadataOnly
    IngressClass: MetadataOnly
    NetworkPolicy: MetadataOnly
  networking.k8s.io/v1beta1:
    Ingress: MetadataOnly
    IngressClass: MetadataOnly
  node.k8s.io/v1:
    RuntimeClass: MetadataOnly
  node.k8s.io/v1beta1:
    RuntimeClass: MetadataOnly
  policy/v1:
    PodDisruptionBudget: policy.v1.PodDisruptionBudget
  policy/v1beta1:
    Eviction: MetadataOnly
    PodDisruptionBudget: policy.v1beta1.PodDisruptionBudget
    PodSecurityPolicy: MetadataOnly
  rbac.authorization.k8s.io/v1:
    ClusterRole: MetadataOnly
    ClusterRoleBinding: MetadataOnly
    Role: MetadataOnly
    RoleBinding: MetadataOnly
  rbac.authorization.k8s.io/v1beta1:
    ClusterRole: MetadataOnly
    ClusterRoleBinding: MetadataOnly
    Role: MetadataOnly
    RoleBinding: MetadataOnly
  scheduling.k8s.io/v1:
    PriorityClass: MetadataOnly
  scheduling.k8s.io/v1beta1:
    PriorityClass: MetadataOnly
  storage.k8s.io/v1:
    CSIDriver: MetadataOnly
    CSINode: storage.v1.CSINode
    StorageClass: MetadataOnly
    VolumeAttachment: MetadataOnly
  storage.k8s.io/v1beta1:
    CSIDriver: MetadataOnly
    CSINode: storage.v1beta1.CSINode
    CSIStorageCapacity: MetadataOnly
    StorageClass: MetadataOnly
    VolumeAttachment: MetadataOnly
  v1:
    Binding: MetadataOnly
    ComponentStatus: core.v1.ComponentStatus
    ConfigMap: MetadataOnly
    Endpoints: MetadataOnly
    Event: MetadataOnly
    LimitRange: MetadataOnly
    Namespace: core.v1.Namespace
    Node: core.v1.Node
    PersistentVolume: MetadataOnly
    PersistentVolumeClaim: core.v1.PersistentVolumeClaim
    Pod: core.v1.Pod
    PodTemplate: core.v1.PodTemplate
    ReplicationController: core.v1.ReplicationController
    ResourceQuota: MetadataOnly
    Secret: MetadataOnly
    Service: core.v1.Service
    ServiceAccount: core.v1.ServiceAccount
types:
  MetadataOnly:
    metadata: {type: meta.v1.ObjectMeta}
  admissionregistration.v1.MutatingWebhookConfiguration:
    metadata: {type: meta.v1.ObjectMeta}
    webhooks: {mergeKeys: [name]}
  admissionregistration.v1.ValidatingWebhookConfiguration:
    metadata: {type: meta.v1.ObjectMeta}
    webhooks: {mergeKeys: [name]}
  admissionregistration.v1beta1.MutatingWebhookConfiguration:
    metadata: {type: meta.v1.ObjectMeta}
    webhooks: {mergeKeys: [name]}
  admissionregistration.v1beta1.ValidatingWebhookConfiguration:
    metadata: {type: meta.v1.ObjectMeta}
    webhooks: {mergeKeys: [name]}
  apiregistration.v1.APIService:
    metadata: {type: meta.v1.ObjectMeta}
    status: {type: apiregistration.v1.APIServiceStatus}
  apiregistration.v1.APIServiceStatus:
    conditions: {mergeKeys: [type]}
  apiregistration.v1beta1.APIService:
    metadata: {type: meta.v1.ObjectMeta}
    status: {type: apiregistration.v1beta1.APIServiceStatus}
  apiregistration.v1beta1.APIServiceStatus:
    conditions: {mergeKeys: [type]}
  apps.v1.DaemonSet:
    metadata: {type: meta.v1.ObjectMeta}
    spec: {type: apps.v1.DaemonSetSpec}
    status: {type: apps.v1.DaemonSetStatus}
  apps.v1.DaemonSetSpec:
    template: {type: core.v1.PodTemplateSpec}
  apps.v1.DaemonSetStatus:
    conditions: {mergeKeys: [type]}
  apps.v1.Deployment:
    status: {type: apps.v1.DeploymentStatus}
    metadata: {type: meta.v1.ObjectMeta}
    spec: {type: apps.v1.DeploymentSpec}
  apps.v1.DeploymentSpec:
    template: {type: core.v1.PodTemplateSpec}
  apps.v1.DeploymentStatus:
    conditions: {mergeKeys: [type]}
  apps.v1.ReplicaSet:
    spec: {type: apps.v1.ReplicaSetSpec}
    status: {type: apps.v1.ReplicaSetStatus}
    metadata: {type: meta.v1.ObjectMeta}
  apps.v1.ReplicaSetSpec:
    template: {type: core.v1.PodTemplateSpec}
  apps.v1.ReplicaSetStatus:
    conditions: {mergeKeys: [type]}
  apps.v1.StatefulSet:
    metadata: {type: meta.v1.ObjectMeta}
    spec: {type: apps.v1.StatefulSetSpec}
    status: {type: apps.v1.StatefulSetStatus}
  apps.v1.StatefulSetSpec:
    template: {type: core.v1.PodTemplateSpec}
  apps.v1.StatefulSetStatus:
    conditions: {mergeKeys: [type]}
  batch.v1.CronJob:
    metadata: {type: meta.v1.ObjectMeta}
    spec: {type: batch.v1.CronJobSpec}
  batch.v1.CronJobSpec:
    jobTemplate: {type: batch.v1.JobTemplateSpec}
  batch.v1.Job:
    metadata: {type: meta.v1.ObjectMeta}
    spec: {type: batch.v1.JobSpec}
    status: {type: batch.v1.JobStatus}
  batch.v1.JobSpec:
    template: {type: core.v1.PodTemplateSpec}
  batch.v1.JobStatus:
    conditions: {mergeKeys: [type]}
  batch.v1.JobTemplateSpec:
    metadata: {type: meta.v1.ObjectMeta}
    spec: {type: batch.v1.JobSpec}
  batch.v1beta1.CronJob:
    metadata: {type: meta.v1.ObjectMeta}
    spec: {type: batch.v1beta1.CronJobSpec}
  batch.v1beta1.CronJobSpec:
    jobTemplate: {type: batch.v1beta1.JobTemplateSpec}
  batch.v1beta1.JobTemplateSpec:
    metadata: {type: meta.v1.ObjectMeta}
    spec: {type: batch.v1.JobSpec}
  core.v1.ComponentStatus:
    conditions: {mergeKeys: [type]}
    metadata: {type: meta.v1.ObjectMeta}
  core.v1.Container:
    volumeMounts: {mergeKeys: [mountPath]}
    volumeDevices: {mergeKeys: [devicePath]}
    env: {mergeKeys: [name]}
    ports: {mergeKeys: [containerPort, protocol]}
  core.v1.EphemeralContainer:
    volumeDevices: {mergeKeys: [devicePath]}
    volumeMounts: {mergeKeys: [mountPath]}
    env: {mergeKeys: [name]}
  core.v1.EphemeralVolumeSource:
    volumeClaimTemplate: {type: core.v1.PersistentVolumeClaimTemplate}
  core.v1.Namespace:
    status: {type: core.v1.NamespaceStatus}
    metadata: {type: meta.v1.ObjectMeta}
  core.v1.NamespaceStatus:
    conditions: {mergeKeys: [type]}
  core.v1.Node:
    metadata: {type: meta.v1.ObjectMeta}
    spec: {type: core.v1.NodeSpec}
    status: {type: core.v1.NodeStatus}
  core.v1.NodeSpec:
    podCIDRs: {mergeKeys: []}
  core.v1.NodeStatus:
    conditions: {mergeKeys: [type]}
    addresses: {mergeKeys: [type]}
  core.v1.PersistentVolumeClaim:
    metadata: {type: meta.v1.ObjectMeta}
    status: {type: core.v1.PersistentVolumeClaimStatus}
  core.v1.PersistentVolumeClaimStatus:
    conditions: {mergeKeys: [type]}
  core.v1.PersistentVolumeClaimTemplate:
    metadata: {type: meta.v1.ObjectMeta}
  core.v1.Pod:
    metadata: {type: meta.v1.ObjectMeta}
    spec: {type: core.v1.PodSpec}
    status: {type: core.v1.PodStatus}
  core.v1.PodSpec:
    ephemeralContainers: {mergeKeys: [name], type: core.v1.EphemeralContainer}
    initContainers: {mergeKeys: [name], type: core.v1.Container}
    hostAliases: {mergeKeys: [ip]}
    imagePullSecrets: {mergeKeys: [name]}
    topologySpreadConstraints: {mergeKeys: [topologyKey, whenUnsatisfiable]}
    volumes: {mergeKeys: [name], type: core.v1.Volume}
    containers: {mergeKeys: [name], type: core.v1.Container}
  core.v1.PodStatus:
    conditions: {mergeKeys: [type]}
    podIPs: {mergeKeys: [ip]}
  core.v1.PodTemplate:
    metadata: {type: meta.v1.ObjectMeta}
    template: {type: core.v1.PodTemplateSpec}
  core.v1.PodTemplateSpec:
    spec: {type: core.v1.PodSpec}
    metadata: {type: meta.v1.ObjectMeta}
  core.v1.ReplicationController:
    metadata: {type: meta.v1.ObjectMeta}
    spec: {type: core.v1.ReplicationControllerSpec}
    status: {type: core.v1.ReplicationControllerStatus}
  core.v1.ReplicationControllerSpec:
    template: {type: core.v1.PodTemplateSpec}
  core.v1.ReplicationControllerStatus:
    conditions: {mergeKeys: [type]}
  core.v1.Service:
    status: {type: core.v1.ServiceStatus}
    metadata: {type: meta.v1.ObjectMeta}
    spec: {type: core.v1.ServiceSpec}
  core.v1.ServiceAccount:
    metadata: {type: meta.v1.ObjectMeta}
    secrets: {mergeKeys: [name]}
  core.v1.ServiceSpec:
    ports: {mergeKeys: [port, protocol]}
  core.v1.ServiceStatus:
    conditions: {mergeKeys: [type]}
  core.v1.Volume:
    ephemeral: {type: core.v1.EphemeralVolumeSource}
  meta.v1.ObjectMeta:
    finalizers: {mergeKeys: []}
    ownerReferences: {mergeKeys: [uid]}
  policy.v1.PodDisruptionBudget:
    metadata: {type: meta.v1.ObjectMeta}
    status: {type: policy.v1.PodDisruptionBudgetStatus}
  policy.v1.PodDisruptionBudgetStatus:
    conditions: {mergeKeys: [type]}
  policy.v1beta1.PodDisruptionBudget:
    metadata: {type: meta.v1.ObjectMeta}
    status: {type: policy.v1beta1.PodDisruptionBudgetStatus}
  policy.v1beta1.PodDisruptionBudgetStatus:
    conditions: {mergeKeys: [type]}
  storage.v1.CSINode:
    metadata: {type: meta.v1.ObjectMeta}
    spec: {type: storage.v1.CSINodeSpec}
  storage.v1.CSINodeSpec:
    drivers: {mergeKeys: [name]}
  storage.v1beta1.CSINode:
    metadata: {type: meta.v1.ObjectMeta}
    spec: {type: storage.v1beta1.CSINodeSpec}
  storage.v1beta1.CSINodeSpec:
    drivers: {mergeKeys: [name]}

# Any other kind counts as namespaced. Source: kyaml/openapi/openapi.go
clusterScoped:
  admissionregistration.k8s.io/v1: [MutatingWebhookConfiguration, ValidatingWebhookConfiguration]
  admissionregistration.k8s.io/v1beta1: [MutatingWebhookConfiguration, ValidatingWebhookConfiguration]
  apiextensions.k8s.io/v1: [CustomResourceDefinition]
  apiextensions.k8s.io/v1beta1: [CustomResourceDefinition]
  apiregistration.k8s.io/v1: [APIService]
  apiregistration.k8s.io/v1beta1: [APIService]
  certificates.k8s.io/v1: [CertificateSigningRequest]
  certificates.k8s.io/v1beta1: [CertificateSigningRequest]
  flowcontrol.apiserver.k8s.io/v1beta1: [FlowSchema, PriorityLevelConfiguration]
  networking.k8s.io/v1: [IngressClass]
  networking.k8s.io/v1beta1: [IngressClass]
  node.k8s.io/v1: [RuntimeClass]
  node.k8s.io/v1beta1: [RuntimeClass]
  policy/v1beta1: [PodSecurityPolicy]
  rbac.authorization.k8s.io/v1: [ClusterRole, ClusterRoleBinding]
  rbac.authorization.k8s.io/v1beta1: [ClusterRole, ClusterRoleBinding]
  scheduling.k8s.io/v1: [PriorityClass]
  scheduling.k8s.io/v1beta1: [PriorityClass]
  storage.k8s.io/v1: [CSIDriver, CSINode, StorageClass, VolumeAttachment]
  storage.k8s.io/v1beta1: [CSIDriver, CSINode, StorageClass, VolumeAttachment]
  v1: [ComponentStatus, Namespace, Node, NodeProxyOptions, PersistentVolume]

# By the kind that is renamed and the kind that refers to it, the fields that follow a new name.
# Source: api/internal/konfig/builtinpluginconsts/namereference.go. Its row for IngressClass has a wrong group,
# so it never applies, and is left out.
nameReferences:
  Deployment:
    HorizontalPodAutoscaler: [spec/scaleTargetRef/name]
  ReplicationController:
    HorizontalPodAutoscaler: [spec/scaleTargetRef/name]
  ReplicaSet:
    HorizontalPodAutoscaler: [spec/scaleTargetRef/name]
  StatefulSet:
    HorizontalPodAutoscaler: [spec/scaleTargetRef/name]
  ConfigMap:
    Pod:
      - spec/volumes/configMap/name
      - spec/containers/env/valueFrom/configMapKeyRef/name
      - spec/initContainers/env/valueFrom/configMapKeyRef/name
      - spec/containers/envFrom/configMapRef/name
      - spec/initContainers/envFrom/configMapRef/name
      - spec/volumes/projected/sources/configMap/name
    PodTemplate:
      - template/spec/volumes/configMap/name
      - template/spec/containers/env/valueFrom/configMapKeyRef/name
      - template/spec/initContainers/env/valueFrom/configMapKeyRef/name
      - template/spec/containers/envFrom/configMapRef/name
      - template/spec/initContainers/envFrom/configMapRef/name
      - template/spec/volumes/projected/sources/configMap/name
    Deployment:
      - spec/template/spec/volumes/configMap/name
      - spec/template/spec/containers/env/valueFrom/configMapKeyRef/name
      - spec/template/spec/initContainers/env/valueFrom/configMapKeyRef/name
      - spec/template/spec/containers/envFrom/configMapRef/name
      - spec/template/spec/initContainers/envFrom/configMapRef/name
      - spec/template/spec/volumes/projected/sources/configMap/name
    ReplicaSet:
      - spec/template/spec/volumes/configMap/name
      - spec/template/spec/containers/env/valueFrom/configMapKeyRef/name
      - spec/template/spec/initContainers/env/valueFrom/configMapKeyRef/name
      - spec/template/spec/containers/envFrom/configMapRef/name
      - spec/template/spec/initContainers/envFrom/configMapRef/name
      - spec/template/spec/volumes/projected/sources/configMap/name
    DaemonSet:
      - spec/template/spec/volumes/configMap/name
      - spec/template/spec/containers/env/valueFrom/configMapKeyRef/name
      - spec/template/spec/initContainers/env/valueFrom/configMapKeyRef/name
      - spec/template/spec/containers/envFrom/configMapRef/name
      - spec/template/spec/initContainers/envFrom/configMapRef/name
      - spec/template/spec/volumes/projected/sources/configMap/name
    StatefulSet:
      - spec/template/spec/volumes/configMap/name
      - spec/template/spec/containers/env/valueFrom/configMapKeyRef/name
      - spec/template/spec/initContainers/env/valueFrom/configMapKeyRef/name
      - spec/template/spec/containers/envFrom/configMapRef/name
      - spec/template/spec/initContainers/envFrom/configMapRef/name
      - spec/template/spec/volumes/projected/sources/configMap/name
    Job:
      - spec/template/spec/volumes/configMap/name
      - spec/template/spec/containers/env/valueFrom/configMapKeyRef/name
      - spec/template/spec/initContainers/env/valueFrom/configMapKeyRef/name
      - spec/template/spec/containers/envFrom/configMapRef/name
      - spec/template/spec/initContainers/envFrom/configMapRef/name
      - spec/template/spec/volumes/projected/sources/configMap/name
    CronJob:
      - spec/jobTemplate/spec/template/spec/volumes/configMap/name
      - spec/jobTemplate/spec/template/spec/volumes/projected/sources/configMap/name
      - spec/jobTemplate/spec/template/spec/containers/env/valueFrom/configMapKeyRef/name
      - spec/jobTemplate/spec/template/spec/initContainers/env/valueFrom/configMapKeyRef/name
      - spec/jobTemplate/spec/template/spec/containers/envFrom/configMapRef/name
      - spec/jobTemplate/spec/template/spec/initContainers/envFrom/configMapRef/name
    Node: [spec/configSource/configMap]
    Role: [rules/resourceNames]
    ClusterRole: [rules/resourceNames]
    Ingress: [metadata/annotations/nginx.ingress.kubernetes.io~1fastcgi-params-configmap]
  Secret:
    Pod:
      - spec/volumes/secret/secretName
      - spec/containers/env/valueFrom/secretKeyRef/name
      - spec/initContainers/env/valueFrom/secretKeyRef/name
      - spec/containers/envFrom/secretRef/name
      - spec/initContainers/envFrom/secretRef/name
      - spec/imagePullSecrets/name
      - spec/volumes/projected/sources/secret/name
    PodTemplate:
      - template/spec/volumes/secret/secretName
      - template/spec/containers/env/valueFrom/secretKeyRef/name
      - template/spec/initContainers/env/valueFrom/secretKeyRef/name
      - template/spec/containers/envFrom/secretRef/name
      - template/spec/initContainers/envFrom/secretRef/name
      - template/spec/imagePullSecrets/name
      - template/spec/volumes/projected/sources/secret/name
    Deployment:
      - spec/template/spec/volumes/secret/secretName
      - spec/template/spec/containers/env/valueFrom/secretKeyRef/name
      - spec/template/spec/initContainers/env/valueFrom/secretKeyRef/name
      - spec/template/spec/containers/envFrom/secretRef/name
      - spec/template/spec/initContainers/envFrom/secretRef/name
      - spec/template/spec/imagePullSecrets/name
      - spec/template/spec/volumes/projected/sources/secret/name
    ReplicaSet:
      - spec/template/spec/volumes/secret/secretName
      - spec/template/spec/containers/env/valueFrom/secretKeyRef/name
      - spec/template/spec/initContainers/env/valueFrom/secretKeyRef/name
      - spec/template/spec/containers/envFrom/secretRef/name
      - spec/template/spec/initContainers/envFrom/secretRef/name
      - spec/template/spec/imagePullSecrets/name
      - spec/template/spec/volumes/projected/sources/secret/name
    DaemonSet:
      - spec/template/spec/volumes/secret/secretName
      - spec/template/spec/containers/env/valueFrom/secretKeyRef/name
      - spec/template/spec/initContainers/env/valueFrom/secretKeyRef/name
      - spec/template/spec/containers/envFrom/secretRef/name
      - spec/template/spec/initContainers/envFrom/secretRef/name
      - spec/template/spec/imagePullSecrets/name
      - spec/template/spec/volumes/projected/sources/secret/name
    StatefulSet:
      - spec/template/spec/volumes/secret/secretName
      - spec/template/spec/containers/env/valueFrom/secretKeyRef/name
      - spec/template/spec/initContainers/env/valueFrom/secretKeyRef/name
      - spec/template/spec/containers/envFrom/secretRef/name
      - spec/template/spec/initContainers/envFrom/secretRef/name
      - spec/template/spec/imagePullSecrets/name
      - spec/template/spec/volumes/projected/sources/secret/name
    Job:
      - spec/template/spec/volumes/secret/secretName
      - spec/template/spec/containers/env/valueFrom/secretKeyRef/name
      - spec/template/spec/initContainers/env/valueFrom/secretKeyRef/name
      - spec/template/spec/containers/envFrom/secretRef/name
      - spec/template/spec/initContainers/envFrom/secretRef/name
      - spec/template/spec/imagePullSecrets/name
      - spec/template/spec/volumes/projected/sources/secret/name
    CronJob:
      - spec/jobTemplate/spec/template/spec/volumes/secret/secretName
      - spec/jobTemplate/spec/template/spec/volumes/projected/sources/secret/name
      - spec/jobTemplate/spec/template/spec/containers/env/valueFrom/secretKeyRef/name
      - spec/jobTemplate/spec/template/spec/initContainers/env/valueFrom/secretKeyRef/name
      - spec/jobTemplate/spec/template/spec/containers/envFrom/secretRef/name
      - spec/jobTemplate/spec/template/spec/initContainers/envFrom/secretRef/name
      - spec/jobTemplate/spec/template/spec/imagePullSecrets/name
    Ingress:
      - spec/tls/secretName
      - metadata/annotations/ingress.kubernetes.io~1auth-secret
      - metadata/annotations/nginx.ingress.kubernetes.io~1auth-secret
      - metadata/annotations/nginx.ingress.kubernetes.io~1auth-tls-secret
    ServiceAccount: [imagePullSecrets/name]
    StorageClass:
      - parameters/secretName
      - parameters/adminSecretName
      - parameters/userSecretName
      - parameters/secretRef
    Role: [rules/resourceNames]
    ClusterRole: [rules/resourceNames]
    Service: [spec/template/spec/containers/env/valueFrom/secretKeyRef/name]
    PersistentVolume: [spec/azureFile/secretName]
  Service:
    StatefulSet: [spec/serviceName]
    Ingress:
      - spec/rules/http/paths/backend/serviceName
      - spec/backend/serviceName
      - spec/rules/http/paths/backend/service/name
      - spec/defaultBackend/service/name
    APIService: [spec/service/name]
    ValidatingWebhookConfiguration: [webhooks/clientConfig/service]
    MutatingWebhookConfiguration: [webhooks/clientConfig/service]
  Role:
    RoleBinding: [roleRef/name]
  ClusterRole:
    RoleBinding: [roleRef/name]
    ClusterRoleBinding: [roleRef/name]
  ServiceAccount:
    RoleBinding: [subjects]
    ClusterRoleBinding: [subjects]
    Pod: [spec/serviceAccountName]
    StatefulSet: [spec/template/spec/serviceAccountName]
    Deployment: [spec/template/spec/serviceAccountName]
    ReplicationController: [spec/template/spec/serviceAccountName]
    CronJob: [spec/jobTemplate/spec/template/spec/serviceAccountName]
    Job: [spec/template/spec/serviceAccountName]
    DaemonSet: [spec/template/spec/serviceAccountName]
  PersistentVolumeClaim:
    Pod: [spec/volumes/persistentVolumeClaim/claimName]
    StatefulSet: [spec/template/spec/volumes/persistentVolumeClaim/claimName]
    Deployment: [spec/template/spec/volumes/persistentVolumeClaim/claimName]
    ReplicationController: [spec/template/spec/volumes/persistentVolumeClaim/claimName]
    CronJob: [spec/jobTemplate/spec/template/spec/volumes/persistentVolumeClaim/claimName]
    Job: [spec/template/spec/volumes/persistentVolumeClaim/claimName]
    DaemonSet: [spec/template/spec/volumes/persistentVolumeClaim/claimName]
  PersistentVolume:
    PersistentVolumeClaim: [spec/volumeName]
    ClusterRole: [rules/resourceNames]
  StorageClass:
    PersistentVolume: [spec/storageClassName]
    PersistentVolumeClaim: [spec/storageClassName]
    StatefulSet: [spec/volumeClaimTemplates/spec/storageClassName]
  PriorityClass:
    Pod: [spec/priorityClassName]
    StatefulSet: [spec/template/spec/priorityClassName]
    Deployment: [spec/template/spec/priorityClassName]
    ReplicationController: [spec/template/spec/priorityClassName]
    CronJob: [spec/jobTemplate/spec/template/spec/priorityClassName]
    Job: [spec/template/spec/priorityClassName]
    DaemonSet: [spec/template/spec/priorityClassName]
  ValidatingAdmissionPolicy:
    ValidatingAdmissionPolicyBinding: [spec/policyName]
