# Written by scripts/schemas: what the API server's OpenAPI demands, and the server enforces.
version: 1
rules:
  - of: [admissionregistration.v1.MatchCondition]
    source: /openapi/v3
    rows:
      - {requires: [expression]}
      - {requires: [name]}
  - of: [admissionregistration.v1.MatchResources]
    source: /openapi/v3
    rows:
      - {field: /matchPolicy, oneOf: ["Equivalent", "Exact"], evenEmpty: true}
  - of: [admissionregistration.v1.MutatingWebhook]
    source: /openapi/v3
    rows:
      - {requires: [admissionReviewVersions]}
      - {requires: [clientConfig]}
      - {field: /failurePolicy, oneOf: ["Fail", "Ignore"], evenEmpty: true}
      - {field: /matchPolicy, oneOf: ["Equivalent", "Exact"], evenEmpty: true}
      - {requires: [name]}
      - {requires: [sideEffects]}
      - {field: /sideEffects, oneOf: ["None", "NoneOnDryRun", "Some", "Unknown"], evenEmpty: true}
  - of: [admissionregistration.v1.ServiceReference]
    source: /openapi/v3
    rows:
      - {requires: [name]}
      - {requires: [namespace]}
  - of: [admissionregistration.v1.ValidatingAdmissionPolicySpec]
    source: /openapi/v3
    rows:
      - {field: /failurePolicy, oneOf: ["Fail", "Ignore"], evenEmpty: true}
  - of: [admissionregistration.v1.ValidatingWebhook]
    source: /openapi/v3
    rows:
      - {requires: [admissionReviewVersions]}
      - {requires: [clientConfig]}
      - {field: /failurePolicy, oneOf: ["Fail", "Ignore"], evenEmpty: true}
      - {field: /matchPolicy, oneOf: ["Equivalent", "Exact"], evenEmpty: true}
      - {requires: [name]}
      - {requires: [sideEffects]}
      - {field: /sideEffects, oneOf: ["None", "NoneOnDryRun", "Some", "Unknown"], evenEmpty: true}
  - of: [admissionregistration.v1.Validation]
    source: /openapi/v3
    rows:
      - {requires: [expression]}
  - of: [apps.v1.DaemonSetSpec]
    source: /openapi/v3
    rows:
      - {requires: [selector]}
      - {requires: [template]}
  - of: [apps.v1.DaemonSetUpdateStrategy]
    source: /openapi/v3
    rows:
      - {field: /type, oneOf: ["OnDelete", "RollingUpdate"]}
  - of: [apps.v1.DeploymentSpec]
    source: /openapi/v3
    rows:
      - {requires: [selector]}
      - {requires: [template]}
  - of: [apps.v1.DeploymentStrategy]
    source: /openapi/v3
    rows:
      - {field: /type, oneOf: ["Recreate", "RollingUpdate"]}
  - of: [apps.v1.ReplicaSetSpec]
    source: /openapi/v3
    rows:
      - {requires: [selector]}
  - of: [apps.v1.StatefulSetSpec]
    source: /openapi/v3
    rows:
      - {field: /podManagementPolicy, oneOf: ["OrderedReady", "Parallel"]}
      - {requires: [selector]}
      - {requires: [template]}
  - of: [apps.v1.StatefulSetUpdateStrategy]
    source: /openapi/v3
    rows:
      - {field: /type, oneOf: ["OnDelete", "RollingUpdate"]}
  - of: [autoscaling.v1.CrossVersionObjectReference]
    source: /openapi/v3
    rows:
      - {requires: [kind]}
      - {requires: [name]}
  - of: [autoscaling.v1.HorizontalPodAutoscalerSpec]
    source: /openapi/v3
    rows:
      - {requires: [maxReplicas]}
      - {requires: [scaleTargetRef]}
  - of: [autoscaling.v2.ContainerResourceMetricSource]
    source: /openapi/v3
    rows:
      - {requires: [container]}
      - {requires: [name]}
      - {requires: [target]}
  - of: [autoscaling.v2.CrossVersionObjectReference]
    source: /openapi/v3
    rows:
      - {requires: [kind]}
      - {requires: [name]}
  - of: [autoscaling.v2.ExternalMetricSource]
    source: /openapi/v3
    rows:
      - {requires: [metric]}
      - {requires: [target]}
  - of: [autoscaling.v2.HPAScalingPolicy]
    source: /openapi/v3
    rows:
      - {requires: [periodSeconds]}
      - {requires: [type]}
      - {requires: [value]}
  - of: [autoscaling.v2.HorizontalPodAutoscalerSpec]
    source: /openapi/v3
    rows:
      - {requires: [maxReplicas]}
      - {requires: [scaleTargetRef]}
  - of: [autoscaling.v2.MetricIdentifier]
    source: /openapi/v3
    rows:
      - {requires: [name]}
  - of: [autoscaling.v2.MetricSpec]
    source: /openapi/v3
    rows:
      - {requires: [type]}
  - of: [autoscaling.v2.MetricTarget]
    source: /openapi/v3
    rows:
      - {requires: [type]}
  - of: [autoscaling.v2.ObjectMetricSource]
    source: /openapi/v3
    rows:
      - {requires: [describedObject]}
      - {requires: [metric]}
      - {requires: [target]}
  - of: [autoscaling.v2.PodsMetricSource]
    source: /openapi/v3
    rows:
      - {requires: [metric]}
      - {requires: [target]}
  - of: [autoscaling.v2.ResourceMetricSource]
    source: /openapi/v3
    rows:
      - {requires: [name]}
      - {requires: [target]}
  - of: [batch.v1.CronJobSpec]
    source: /openapi/v3
    rows:
      - {field: /concurrencyPolicy, oneOf: ["Allow", "Forbid", "Replace"]}
      - {requires: [jobTemplate]}
      - {requires: [schedule]}
  - of: [batch.v1.JobSpec]
    source: /openapi/v3
    rows:
      - {field: /completionMode, oneOf: ["Indexed", "NonIndexed"], evenEmpty: true}
      - {field: /podReplacementPolicy, oneOf: ["Failed", "TerminatingOrFailed"], evenEmpty: true}
      - {requires: [template]}
  - of: [batch.v1.PodFailurePolicyOnExitCodesRequirement]
    source: /openapi/v3
    rows:
      - {requires: [operator]}
      - {field: /operator, oneOf: ["In", "NotIn"], evenEmpty: true}
      - {requires: [values]}
  - of: [batch.v1.PodFailurePolicyRule]
    source: /openapi/v3
    rows:
      - {requires: [action]}
      - {field: /action, oneOf: ["Count", "FailIndex", "FailJob", "Ignore"], evenEmpty: true}
  - of: [core.v1.AppArmorProfile]
    source: /openapi/v3
    rows:
      - {requires: [type]}
      - {field: /type, oneOf: ["Localhost", "RuntimeDefault", "Unconfined"], evenEmpty: true}
  - of: [core.v1.CSIPersistentVolumeSource]
    source: /openapi/v3
    rows:
      - {requires: [driver]}
      - {requires: [volumeHandle]}
  - of: [core.v1.CSIVolumeSource]
    source: /openapi/v3
    rows:
      - {requires: [driver]}
  - of: [core.v1.ConfigMapKeySelector]
    source: /openapi/v3
    rows:
      - {requires: [key]}
  - of: [core.v1.Container]
    source: /openapi/v3
    rows:
      - {field: /imagePullPolicy, oneOf: ["Always", "IfNotPresent", "Never"]}
      - {requires: [name]}
      - {field: /terminationMessagePolicy, oneOf: ["FallbackToLogsOnError", "File"]}
  - of: [core.v1.ContainerPort]
    source: /openapi/v3
    rows:
      - {requires: [containerPort]}
      - {field: /protocol, oneOf: ["SCTP", "TCP", "UDP"]}
  - of: [core.v1.ContainerResizePolicy]
    source: /openapi/v3
    rows:
      - {requires: [resourceName]}
      - {requires: [restartPolicy]}
  - of: [core.v1.DownwardAPIVolumeFile]
    source: /openapi/v3
    rows:
      - {requires: [path]}
  - of: [core.v1.EndpointAddress]
    source: /openapi/v3
    rows:
      - {requires: [ip]}
  - of: [core.v1.EndpointPort]
    source: /openapi/v3
    rows:
      - {requires: [port]}
      - {field: /protocol, oneOf: ["SCTP", "TCP", "UDP"]}
  - of: [core.v1.EnvVar]
    source: /openapi/v3
    rows:
      - {requires: [name]}
  - of: [core.v1.GRPCAction]
    source: /openapi/v3
    rows:
      - {requires: [port]}
  - of: [core.v1.HTTPGetAction]
    source: /openapi/v3
    rows:
      - {requires: [port]}
      - {field: /scheme, oneOf: ["HTTP", "HTTPS"]}
  - of: [core.v1.HTTPHeader]
    source: /openapi/v3
    rows:
      - {requires: [name]}
  - of: [core.v1.HostAlias]
    source: /openapi/v3
    rows:
      - {requires: [ip]}
  - of: [core.v1.HostPathVolumeSource]
    source: /openapi/v3
    rows:
      - {requires: [path]}
      - {field: /type, oneOf: ["", "BlockDevice", "CharDevice", "Directory", "DirectoryOrCreate", "File", "FileOrCreate", "Socket"]}
  - of: [core.v1.KeyToPath]
    source: /openapi/v3
    rows:
      - {requires: [key]}
      - {requires: [path]}
  - of: [core.v1.LimitRangeItem]
    source: /openapi/v3
    rows:
      - {requires: [type]}
  - of: [core.v1.LocalVolumeSource]
    source: /openapi/v3
    rows:
      - {requires: [path]}
  - of: [core.v1.NFSVolumeSource]
    source: /openapi/v3
    rows:
      - {requires: [path]}
      - {requires: [server]}
  - of: [core.v1.NodeSelector]
    source: /openapi/v3
    rows:
      - {requires: [nodeSelectorTerms]}
  - of: [core.v1.NodeSelectorRequirement]
    source: /openapi/v3
    rows:
      - {requires: [key]}
      - {requires: [operator]}
      - {field: /operator, oneOf: ["DoesNotExist", "Exists", "Gt", "In", "Lt", "NotIn"], evenEmpty: true}
  - of: [core.v1.ObjectFieldSelector]
    source: /openapi/v3
    rows:
      - {requires: [fieldPath]}
  - of: [core.v1.PersistentVolumeClaimSpec]
    source: /openapi/v3
    rows:
      - {field: /volumeMode, oneOf: ["Block", "Filesystem"], evenEmpty: true}
  - of: [core.v1.PersistentVolumeClaimTemplate]
    source: /openapi/v3
    rows:
      - {requires: [spec]}
  - of: [core.v1.PersistentVolumeSpec]
    source: /openapi/v3
    rows:
      - {field: /persistentVolumeReclaimPolicy, oneOf: ["Delete", "Recycle", "Retain"]}
      - {field: /volumeMode, oneOf: ["Block", "Filesystem"], evenEmpty: true}
  - of: [core.v1.PodAffinityTerm]
    source: /openapi/v3
    rows:
      - {requires: [topologyKey]}
  - of: [core.v1.PodOS]
    source: /openapi/v3
    rows:
      - {requires: [name]}
  - of: [core.v1.PodReadinessGate]
    source: /openapi/v3
    rows:
      - {requires: [conditionType]}
  - of: [core.v1.PodResourceClaim]
    source: /openapi/v3
    rows:
      - {requires: [name]}
  - of: [core.v1.PodSchedulingGate]
    source: /openapi/v3
    rows:
      - {requires: [name]}
  - of: [core.v1.PodSecurityContext]
    source: /openapi/v3
    rows:
      - {field: /fsGroupChangePolicy, oneOf: ["Always", "OnRootMismatch"], evenEmpty: true}
      - {field: /supplementalGroupsPolicy, oneOf: ["Merge", "Strict"], evenEmpty: true}
  - of: [core.v1.PodSpec]
    source: /openapi/v3
    rows:
      - {requires: [containers]}
      - {field: /dnsPolicy, oneOf: ["ClusterFirst", "ClusterFirstWithHostNet", "Default", "None"]}
      - {field: /preemptionPolicy, oneOf: ["Never", "PreemptLowerPriority"], evenEmpty: true}
      - {field: /restartPolicy, oneOf: ["Always", "Never", "OnFailure"]}
  - of: [core.v1.PreferredSchedulingTerm]
    source: /openapi/v3
    rows:
      - {requires: [weight]}
  - of: [core.v1.ResourceClaim]
    source: /openapi/v3
    rows:
      - {requires: [name]}
  - of: [core.v1.ResourceFieldSelector]
    source: /openapi/v3
    rows:
      - {requires: [resource]}
  - of: [core.v1.ScopedResourceSelectorRequirement]
    source: /openapi/v3
    rows:
      - {requires: [operator]}
      - {field: /operator, oneOf: ["DoesNotExist", "Exists", "In", "NotIn"], evenEmpty: true}
      - {requires: [scopeName]}
      - {field: /scopeName, oneOf: ["BestEffort", "CrossNamespacePodAffinity", "NotBestEffort", "NotTerminating", "PriorityClass", "Terminating", "VolumeAttributesClass"], evenEmpty: true}
  - of: [core.v1.SeccompProfile]
    source: /openapi/v3
    rows:
      - {requires: [type]}
      - {field: /type, oneOf: ["Localhost", "RuntimeDefault", "Unconfined"], evenEmpty: true}
  - of: [core.v1.SecretKeySelector]
    source: /openapi/v3
    rows:
      - {requires: [key]}
  - of: [core.v1.SecurityContext]
    source: /openapi/v3
    rows:
      - {field: /procMount, oneOf: ["Default", "Unmasked"], evenEmpty: true}
  - of: [core.v1.ServiceAccountTokenProjection]
    source: /openapi/v3
    rows:
      - {requires: [path]}
  - of: [core.v1.ServicePort]
    source: /openapi/v3
    rows:
      - {requires: [port]}
      - {field: /protocol, oneOf: ["SCTP", "TCP", "UDP"]}
  - of: [core.v1.ServiceSpec]
    source: /openapi/v3
    rows:
      - {field: /externalTrafficPolicy, oneOf: ["Cluster", "Local"]}
      - {field: /internalTrafficPolicy, oneOf: ["Cluster", "Local"], evenEmpty: true}
      - {field: /ipFamilyPolicy, oneOf: ["PreferDualStack", "RequireDualStack", "SingleStack"], evenEmpty: true}
      - {field: /sessionAffinity, oneOf: ["ClientIP", "None"]}
      - {field: /type, oneOf: ["ClusterIP", "ExternalName", "LoadBalancer", "NodePort"]}
  - of: [core.v1.Sysctl]
    source: /openapi/v3
    rows:
      - {requires: [name]}
  - of: [core.v1.TCPSocketAction]
    source: /openapi/v3
    rows:
      - {requires: [port]}
  - of: [core.v1.Toleration]
    source: /openapi/v3
    rows:
      - {field: /effect, oneOf: ["NoExecute", "NoSchedule", "PreferNoSchedule"]}
      - {field: /operator, oneOf: ["Equal", "Exists"]}
  - of: [core.v1.TopologySpreadConstraint]
    source: /openapi/v3
    rows:
      - {requires: [maxSkew]}
      - {field: /nodeAffinityPolicy, oneOf: ["Honor", "Ignore"], evenEmpty: true}
      - {field: /nodeTaintsPolicy, oneOf: ["Honor", "Ignore"], evenEmpty: true}
      - {requires: [topologyKey]}
      - {requires: [whenUnsatisfiable]}
      - {field: /whenUnsatisfiable, oneOf: ["DoNotSchedule", "ScheduleAnyway"], evenEmpty: true}
  - of: [core.v1.Volume]
    source: /openapi/v3
    rows:
      - {requires: [name]}
  - of: [core.v1.VolumeMount]
    source: /openapi/v3
    rows:
      - {requires: [mountPath]}
      - {field: /mountPropagation, oneOf: ["Bidirectional", "HostToContainer", "None"], evenEmpty: true}
      - {requires: [name]}
  - of: [core.v1.WeightedPodAffinityTerm]
    source: /openapi/v3
    rows:
      - {requires: [podAffinityTerm]}
      - {requires: [weight]}
  - of: [discovery.v1.Endpoint]
    source: /openapi/v3
    rows:
      - {requires: [addresses]}
  - of: [discovery.v1.EndpointPort]
    source: /openapi/v3
    rows:
      - {field: /protocol, oneOf: ["SCTP", "TCP", "UDP"], evenEmpty: true}
  - of: [discovery.v1.EndpointSlice]
    source: /openapi/v3
    rows:
      - {requires: [addressType]}
      - {field: /addressType, oneOf: ["FQDN", "IPv4", "IPv6"], evenEmpty: true}
  - of: [networking.v1.HTTPIngressPath]
    source: /openapi/v3
    rows:
      - {requires: [backend]}
      - {requires: [pathType]}
      - {field: /pathType, oneOf: ["Exact", "ImplementationSpecific", "Prefix"], evenEmpty: true}
  - of: [networking.v1.HTTPIngressRuleValue]
    source: /openapi/v3
    rows:
      - {requires: [paths]}
  - of: [networking.v1.IPBlock]
    source: /openapi/v3
    rows:
      - {requires: [cidr]}
  - of: [networking.v1.IngressServiceBackend]
    source: /openapi/v3
    rows:
      - {requires: [name]}
  - of: [networking.v1.NetworkPolicyPort]
    source: /openapi/v3
    rows:
      - {field: /protocol, oneOf: ["SCTP", "TCP", "UDP"], evenEmpty: true}
  - of: [node.v1.RuntimeClass]
    source: /openapi/v3
    rows:
      - {requires: [handler]}
  - of: [policy.v1.PodDisruptionBudgetSpec]
    source: /openapi/v3
    rows:
      - {field: /unhealthyPodEvictionPolicy, oneOf: ["AlwaysAllow", "IfHealthyBudget"], evenEmpty: true}
  - of: [rbac.v1.ClusterRoleBinding]
    source: /openapi/v3
    rows:
      - {requires: [roleRef]}
  - of: [rbac.v1.PolicyRule]
    source: /openapi/v3
    rows:
      - {requires: [verbs]}
  - of: [rbac.v1.RoleBinding]
    source: /openapi/v3
    rows:
      - {requires: [roleRef]}
  - of: [rbac.v1.RoleRef]
    source: /openapi/v3
    rows:
      - {requires: [kind]}
      - {requires: [name]}
  - of: [rbac.v1.Subject]
    source: /openapi/v3
    rows:
      - {requires: [kind]}
      - {requires: [name]}
  - of: [scheduling.v1.PriorityClass]
    source: /openapi/v3
    rows:
      - {field: /preemptionPolicy, oneOf: ["Never", "PreemptLowerPriority"], evenEmpty: true}
  - of: [storage.v1.StorageClass]
    source: /openapi/v3
    rows:
      - {requires: [provisioner]}
      - {field: /reclaimPolicy, oneOf: ["Delete", "Recycle", "Retain"]}
      - {field: /volumeBindingMode, oneOf: ["Immediate", "WaitForFirstConsumer"], evenEmpty: true}
  - of: [apiextensions-apiserver.pkg.apis.apiextensions.v1.CustomResourceDefinition]
    source: /openapi/v3
    rows:
      - {requires: [spec]}
  - of: [apiextensions-apiserver.pkg.apis.apiextensions.v1.CustomResourceDefinitionNames]
    source: /openapi/v3
    rows:
      - {requires: [kind]}
      - {requires: [plural]}
  - of: [apiextensions-apiserver.pkg.apis.apiextensions.v1.CustomResourceDefinitionSpec]
    source: /openapi/v3
    rows:
      - {requires: [group]}
      - {requires: [names]}
      - {requires: [scope]}
      - {requires: [versions]}
  - of: [apiextensions-apiserver.pkg.apis.apiextensions.v1.CustomResourceDefinitionVersion]
    source: /openapi/v3
    rows:
      - {requires: [name]}
  - of: [kube-aggregator.pkg.apis.apiregistration.v1.APIServiceSpec]
    source: /openapi/v3
    rows:
      - {requires: [groupPriorityMinimum]}
      - {requires: [versionPriority]}
