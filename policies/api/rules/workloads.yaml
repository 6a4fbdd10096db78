# Workloads, their autoscalers and their budgets. docs/development.md gives the keys of a row.
version: 1
rules:
  - of:
      - apps.v1.DaemonSet
      - apps.v1.Deployment
      - apps.v1.ReplicaSet
      - apps.v1.StatefulSet
      - autoscaling.v1.HorizontalPodAutoscaler
      - autoscaling.v2.HorizontalPodAutoscaler
      - batch.v1.CronJob
      - batch.v1.Job
      - batch.v1.JobTemplateSpec
      - core.v1.Pod
      - core.v1.PodTemplateSpec
    source: the validation of each spec, which an empty one fails
    rows:
      - {requires: [spec]}

  - of: [apps.v1.DeploymentSpec, apps.v1.StatefulSetSpec, apps.v1.DaemonSetSpec, apps.v1.ReplicaSetSpec]
    source: &apps k8s.io/kubernetes/pkg/apis/apps/validation
    rows:
      - {field: /selector, atLeastOne: [/matchLabels/*, /matchExpressions]}
      - {field: /minReadySeconds, least: 0}
      - {field: /template/spec/restartPolicy, oneOf: [Always]}
      - {field: /template/spec, forbids: [activeDeadlineSeconds], says: may be set only in a Job or a bare Pod}
  - of: [apps.v1.DeploymentSpec, apps.v1.StatefulSetSpec, apps.v1.ReplicaSetSpec, core.v1.ReplicationControllerSpec]
    source: *apps
    rows:
      - {field: /replicas, least: 0}
  - of: [apps.v1.DeploymentSpec, apps.v1.DaemonSetSpec]
    source: *apps
    rows:
      - {field: /revisionHistoryLimit, least: 0}
  - of: [apps.v1.DeploymentSpec]
    source: *apps
    rows:
      - {field: /progressDeadlineSeconds, least: 1, evenEmpty: true}
      - {ordered: [minReadySeconds, progressDeadlineSeconds]}
      - {field: /minReadySeconds, between: [0, 599], when: {/progressDeadlineSeconds: [null]}}
  - of: [apps.v1.DeploymentStrategy]
    source: *apps
    rows:
      - {hasNoUseFor: [rollingUpdate], when: {/type: [Recreate]}}
  - of: [apps.v1.RollingUpdateDeployment]
    source: *apps
    rows:
      - {field: [/maxSurge, /maxUnavailable], least: 0}
      - {field: /maxSurge, is: percentage, evenEmpty: true}
      - {field: /maxUnavailable, is: share, evenEmpty: true}
      - forbids: [maxUnavailable]
        when: {/maxSurge: &zero [0, 0%], /maxUnavailable: *zero}
        evenEmpty: true
        says: may not be 0 when "maxSurge" is 0
  - of: [apps.v1.DaemonSetUpdateStrategy]
    source: *apps
    rows:
      - {field: &limits [/rollingUpdate/maxSurge, /rollingUpdate/maxUnavailable], least: 0, unless: &manual {/type: [OnDelete]}}
      - {field: *limits, is: share, evenEmpty: true, unless: *manual}
      - field: /rollingUpdate
        forbids: [maxUnavailable]
        when: {/rollingUpdate/maxSurge: [null, 0%], /rollingUpdate/maxUnavailable: *zero}
        unless: *manual
        evenEmpty: true
        says: may not be 0 when "maxSurge" is 0, as it is by default
      - field: /rollingUpdate
        forbids: [maxSurge]
        unless: {<<: *manual, /rollingUpdate/maxSurge: *zero, /rollingUpdate/maxUnavailable: *zero}
        says: must be 0 unless "maxUnavailable" is, which is 1 by default
  - of: [apps.v1.StatefulSetSpec]
    source: *apps
    rows:
      - {field: /serviceName, is: dns-label}
      - {field: [/ordinals/start, /updateStrategy/rollingUpdate/partition], least: 0}
      - field: [/persistentVolumeClaimRetentionPolicy/whenDeleted, /persistentVolumeClaimRetentionPolicy/whenScaled]
        oneOf: [Retain, Delete]
  - of: [apps.v1.StatefulSetUpdateStrategy]
    source: *apps
    rows:
      - {hasNoUseFor: [rollingUpdate], when: {/type: [OnDelete]}}

  - of: [batch.v1.JobSpec]
    source: &batch k8s.io/kubernetes/pkg/apis/batch/validation
    rows:
      - {field: [/parallelism, /completions, /activeDeadlineSeconds, /backoffLimit, /ttlSecondsAfterFinished], least: 0}
      - {field: /template/spec, requires: [restartPolicy], says: "is required in a Job: OnFailure or Never"}
      - {field: /template/spec/restartPolicy, oneOf: [Never], when: {/podFailurePolicy: ["*"]}}
      - {field: /template/spec/restartPolicy, oneOf: [OnFailure, Never]}
      - {requires: [completions], when: {/completionMode: [Indexed], /parallelism: ["*"]}, evenEmpty: true}
      - {forbids: [backoffLimitPerIndex, successPolicy], when: {/completionMode: [NonIndexed, null]}, evenEmpty: true}
  - of: [batch.v1.CronJobSpec]
    source: *batch
    rows:
      - {field: /schedule, is: schedule}
      - {field: [/startingDeadlineSeconds, /successfulJobsHistoryLimit, /failedJobsHistoryLimit], least: 0}
      - field: /timeZone
        matches: ^[A-Za-z0-9._+-]{1,14}(/[A-Za-z0-9._+-]{1,14})*$
        evenEmpty: true
        says: must be the name of a time zone, such as Europe/Berlin

  - of: [autoscaling.v1.HorizontalPodAutoscalerSpec, autoscaling.v2.HorizontalPodAutoscalerSpec]
    source: &autoscaling k8s.io/kubernetes/pkg/apis/autoscaling/validation
    rows:
      - {field: /maxReplicas, least: 1}
      - {field: /minReplicas, least: 0}
      - {ordered: [minReplicas, maxReplicas]}
  - of: [autoscaling.v2.HorizontalPodAutoscalerSpec]
    source: *autoscaling
    rows:
      # A feature gate allows 0, but only beside an Object or External metric.
      - {field: /minReplicas, least: 1, evenEmpty: true, unless: {/metrics/*/type: [Object, External]}}
  - of: [autoscaling.v1.HorizontalPodAutoscalerSpec]
    source: *autoscaling
    rows:
      - {field: /targetCPUUtilizationPercentage, least: 1, evenEmpty: true}
  - of: [autoscaling.v1.CrossVersionObjectReference, autoscaling.v2.CrossVersionObjectReference]
    source: *autoscaling
    rows:
      - {field: [/kind, /name], is: path-segment}
  - of: [autoscaling.v2.MetricSpec]
    source: *autoscaling
    rows:
      - {field: /type, oneOf: [ContainerResource, External, Object, Pods, Resource]}
      - {requires: [containerResource], when: {/type: [ContainerResource]}}
      - {requires: [external], when: {/type: [External]}}
      - {requires: [object], when: {/type: [Object]}}
      - {requires: [pods], when: {/type: [Pods]}}
      - {requires: [resource], when: {/type: [Resource]}}
      - {atMostOne: [containerResource, external, object, pods, resource]}
      - {field: [/resource/target, /containerResource/target], atLeastOne: [/averageUtilization, /averageValue]}
      - {field: [/resource/target, /containerResource/target], atMostOne: [averageUtilization, averageValue]}
      - {field: [/external/target, /object/target], atLeastOne: [/value, /averageValue]}
      - {field: /external/target, atMostOne: [value, averageValue]}
      - {field: /pods/target, requires: [averageValue]}
      - {field: /containerResource/container, is: dns-label}
  - of: [autoscaling.v2.MetricTarget]
    source: *autoscaling
    rows:
      - {field: /type, oneOf: [Utilization, Value, AverageValue]}
      - {field: [/value, /averageValue, /averageUtilization], above: 0, evenEmpty: true}
  - of: [autoscaling.v2.MetricIdentifier]
    source: *autoscaling
    rows:
      - {field: /name, is: path-segment}
  - of: [autoscaling.v2.HPAScalingRules]
    source: *autoscaling
    rows:
      - {field: /stabilizationWindowSeconds, between: [0, 3600]}
      - {field: /selectPolicy, oneOf: [Max, Min, Disabled], evenEmpty: true}
  - of: [autoscaling.v2.HPAScalingPolicy]
    source: *autoscaling
    rows:
      - {field: /type, oneOf: [Pods, Percent]}
      - {field: /value, least: 1}
      - {field: /periodSeconds, between: [1, 1800]}

  - of: [policy.v1.PodDisruptionBudgetSpec]
    source: k8s.io/kubernetes/pkg/apis/policy/validation
    rows:
      - {field: [/minAvailable, /maxUnavailable], least: 0}
      - {field: [/minAvailable, /maxUnavailable], is: share, evenEmpty: true}
      - {atMostOne: [minAvailable, maxUnavailable], evenEmpty: true}
