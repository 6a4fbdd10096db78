version: 1
references:
  - policy: statefulset-service
    source: &api The Kubernetes API reference.
    from: {group: apps, kind: StatefulSet}
    to: {kind: Service, name: /spec/serviceName}
    stakes: upgrade
    verb: is governed by
    kustomize: true

  - &scaler
    policy: scale-target
    source: *api
    from: {group: autoscaling, kind: HorizontalPodAutoscaler}
    each: /spec/scaleTargetRef
    unless: &legacy {/kind: [DeploymentConfig], /apiVersion: [v1]}
    to:
      kind: {at: /kind, among: &scalable [Deployment, StatefulSet, ReplicaSet, Rollout, DeploymentConfig], apiVersion: /apiVersion}
      name: /name
    stakes: traffic
    verb: scales
    scales: {min: ^/spec/minReplicas, max: ^/spec/maxReplicas, defaultMin: 1}
    exclusive: true
    kustomize: true
    absent: warn
  # OpenShift's autoscaler also finds a DeploymentConfig with no API group.
  - <<: *scaler
    source: "Read: OpenShift's Kubernetes, pkg/controller/podautoscaler/patch_dc.go."
    when: *legacy
    unless: {}
    to: {kind: {at: /kind, among: *scalable}, name: /name}
  - <<: *scaler
    source: "Read: KEDA, apis/keda/v1alpha1/scaledobject_types.go (01ee1d30)."
    from: {group: keda.sh, kind: ScaledObject}
    unless: {}
    to: {kind: {at: /kind, default: Deployment, among: *scalable, apiVersion: /apiVersion}, name: /name}
    scales: {min: ^/spec/minReplicaCount, max: ^/spec/maxReplicaCount, defaultMin: 0, defaultApiVersion: apps/v1}
    kustomize: false
  - <<: *scaler
    source: "Read: kubernetes/autoscaler, vertical-pod-autoscaler/pkg/target/fetcher.go (039c42b3)."
    from: {group: autoscaling.k8s.io, kind: VerticalPodAutoscaler}
    each: /spec/targetRef
    unless: {}
    to:
      kind: {at: /kind, among: [Deployment, StatefulSet, DaemonSet, CronJob, Rollout], apiVersion: /apiVersion}
      name: /name
    verb: sizes
    scales: null
    kustomize: false

  - policy: disruption-budget
    source: *api
    from: {group: policy, kind: PodDisruptionBudget}
    to: {kind: Pod, selector: /spec/selector}
    stakes: privilege
    verb: protects
    absent: warn
