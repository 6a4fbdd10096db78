# What `--vary` puts into a value that is empty by default. A row applies to a value of the same shape if the value's
# name ends in one of `names`, in any case, or if a template writes it directly below one of `fields`.
# Source: the Kubernetes fields of those names. A test holds each value against the field's schema.
# Every name that a sample brings starts with `sample-`, so that a finding about it is known to be ours.
version: 1
samples:
  - names: [annotations, labels, nodeSelector]
    fields: [annotations, labels, nodeSelector]
    value: {sample-one: first, sample-two: "true"}
  - names: [resources]
    fields: [resources]
    value: {limits: {memory: 256Mi}, requests: {memory: 128Mi}}
  - names: [securityContext]
    fields: [securityContext]
    value: {runAsUser: 1001, runAsGroup: 1001}
  - names: [affinity]
    fields: [affinity]
    value:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms: [{matchExpressions: [{key: sample-one, operator: Exists}]}]
  - names: [lifecycle, lifecycleHooks]
    fields: [lifecycle]
    value: {preStop: {exec: {command: [sleep, 5s]}}}
  - names: [dnsConfig]
    fields: [dnsConfig]
    value: {nameservers: [192.0.2.1], searches: [one.example]}
  - names: [tolerations]
    fields: [tolerations]
    value: [{key: sample-one, operator: Exists}, {key: sample-two, operator: Exists}]
  - names: [extraEnv, extraEnvs, extraEnvVars]
    fields: [env]
    value: [{name: sample-one, value: first}, {name: sample-two, value: "2"}]
  - names: [envFrom]
    fields: [envFrom]
    value: [{configMapRef: {name: sample-one}}, {secretRef: {name: sample-two}}]
  - names: [volumes]
    fields: [volumes]
    value: [{name: sample-one, emptyDir: {medium: Memory}}, {name: sample-two, emptyDir: {medium: Memory}}]
  - names: [volumeMounts]
    fields: [volumeMounts]
    value: [{name: sample-one, mountPath: /sample-one}, {name: sample-two, mountPath: /sample-two}]
  - names: [initContainers]
    fields: [initContainers]
    value: [{name: sample-init-one, image: example.com/one:1}, {name: sample-init-two, image: example.com/two:1}]
  - names: [containers, sidecars]
    fields: [containers]
    value: [{name: sample-one, image: example.com/one:1}, {name: sample-two, image: example.com/two:1}]
  - names: []
    fields: [imagePullSecrets]
    value: [{name: sample-one}, {name: sample-two}]
  - names: [args]
    fields: [args, command]
    value: [--sample-one=first, --sample-two=second]
  - names: [hostAliases]
    fields: [hostAliases]
    value: [{ip: 192.0.2.1, hostnames: [one.example]}, {ip: 192.0.2.2, hostnames: [two.example]}]
  - names: [topologySpreadConstraints]
    fields: [topologySpreadConstraints]
    value:
      - {maxSkew: 1, topologyKey: sample-one, whenUnsatisfiable: ScheduleAnyway}
      - {maxSkew: 1, topologyKey: sample-two, whenUnsatisfiable: ScheduleAnyway}
  - names: [externalIPs]
    fields: [externalIPs]
    value: [192.0.2.1, 192.0.2.2]
  - names: [existingSecret, existingClaim, priorityClassName, schedulerName, runtimeClassName, storageClass]
    fields: [priorityClassName, schedulerName, runtimeClassName, storageClassName, ingressClassName, secretName]
    value: sample-of-your-own
