# Pods and their containers. docs/development.md gives the keys of a row.
# The names of a container's ports are the port-name policy's, and a mount's volume is a reference.
version: 1
rules:
  - of: [core.v1.PodSpec]
    source: &core k8s.io/kubernetes/pkg/apis/core/validation
    rows:
      - {field: [/serviceAccountName, /nodeName, /priorityClassName], is: dns-subdomain}
      - {field: /serviceAccount, is: dns-subdomain, when: {/serviceAccountName: [null]}}
      - {field: /runtimeClassName, is: dns-subdomain, evenEmpty: true}
      - {field: [/hostname, /subdomain], is: dns-label}
      - {field: /nodeSelector, keys: label-key}
      - {field: /nodeSelector/*, is: label-value}
      - {field: /activeDeadlineSeconds, between: [1, 2147483647], evenEmpty: true}
      - {field: /initContainers/*/name, notAmong: /containers/*/name, says: is the name of a container too}
      - {field: /containers/*/resources/claims/*/name, among: /resourceClaims/*/name, says: must name one of the pod's resourceClaims}
      - {field: /containers/*/ports/*, equal: [hostPort, containerPort], when: {/hostNetwork: [true]}}
      - {forbids: [shareProcessNamespace], when: {/hostPID: [true]}}
      - {forbids: [hostPID, hostIPC], when: {/hostUsers: [false]}}
      - {atLeastOne: [/dnsConfig/nameservers], when: {/dnsPolicy: [None]}}
      - {forbids: [ephemeralContainers], says: may be added only to a running pod}
      - {field: /os/name, oneOf: [linux, windows]}
      - {field: /readinessGates/*/conditionType, is: label-key}
      - {field: /hostAliases/*/ip, is: ip}
      - {field: /hostAliases/*/hostnames/*, is: dns-subdomain, evenEmpty: true}
      - field: /initContainers/*
        forbids: [livenessProbe, readinessProbe, startupProbe, lifecycle]
        where: {/restartPolicy: [null]}
        says: may be set on an init container only with restartPolicy Always
  - of: [core.v1.PodDNSConfig]
    source: *core
    rows:
      - {field: /nameservers, longest: 3}
      - {field: /nameservers/*, is: ip, evenEmpty: true}
      - {field: /searches, longest: 32}
      - field: /searches/*
        matches: ^(\.|(_?[a-z0-9]([-_a-z0-9]*[a-z0-9])?\.)*_?[a-z0-9]([-_a-z0-9]*[a-z0-9])?\.?)$
        evenEmpty: true
        says: must be a DNS name in small letters
      - {field: /searches/*, avoids: _|^\.$, liftedIn: "1.33", says: may not hold an underscore or be a lone dot}
      - {field: /options/*, requires: [name]}
  - of: [core.v1.Toleration]
    source: *core
    rows:
      - {field: /key, is: label-key}
      - {requires: [key], when: {/operator: [Equal, null]}, says: is required unless "operator" is Exists}
      - {forbids: [value], when: {/operator: [Exists]}}
      - {field: /value, is: label-value}
      - forbids: [tolerationSeconds]
        when: {/effect: [NoSchedule, PreferNoSchedule, null]}
        evenEmpty: true
        says: may be set only when "effect" is NoExecute
  - of: [core.v1.NodeSelectorTerm]
    source: *core
    rows:
      - {field: /matchFields/*/key, oneOf: [metadata.name]}
      - {field: /matchFields/*/operator, oneOf: [In, NotIn]}
      - {field: /matchFields/*/values, longest: 1}
  - of: [core.v1.NodeSelectorRequirement]
    source: *core
    rows:
      - {field: /key, is: label-key}
      - {requires: [values], when: {/operator: [In, NotIn, Gt, Lt]}}
      - {forbids: [values], when: {/operator: [Exists, DoesNotExist]}}
      - {field: /values, longest: 1, when: {/operator: [Gt, Lt]}}
  - of: [core.v1.NodeAffinity]
    source: *core
    rows:
      - field: /requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms/*/matchExpressions/*/values/*
        is: label-value
  - of: [core.v1.PreferredSchedulingTerm, core.v1.WeightedPodAffinityTerm]
    source: *core
    rows:
      - {field: /weight, between: [1, 100]}
  - of: [core.v1.PodAffinityTerm]
    source: *core
    rows:
      - {field: /topologyKey, is: label-key}
      - {field: /namespaces/*, is: dns-label, evenEmpty: true}
  - of: [core.v1.PodAffinityTerm, core.v1.TopologySpreadConstraint]
    source: *core
    rows:
      - {field: /matchLabelKeys/*, is: label-key, evenEmpty: true}
      - {forbids: [matchLabelKeys], when: {/labelSelector: [null]}}
  - of: [core.v1.TopologySpreadConstraint]
    source: *core
    rows:
      - {field: [/maxSkew, /minDomains], least: 1, evenEmpty: true}
      - {forbids: [minDomains], when: {/whenUnsatisfiable: [ScheduleAnyway]}}

  - of: [core.v1.Container]
    source: *core
    rows:
      - {field: /name, is: dns-label}
      - {requires: [image]}
      - {field: [/livenessProbe/successThreshold, /startupProbe/successThreshold], between: [0, 1], says: must be 1}
      - {field: /readinessProbe, forbids: [terminationGracePeriodSeconds], says: may not be set in a readiness probe}
      - field: /volumeMounts/*
        where: {/mountPropagation: [Bidirectional]}
        forbids: [mountPropagation]
        unless: {/securityContext/privileged: [true]}
        says: may be Bidirectional only in a privileged container
      - {field: /resizePolicy/*/resourceName, oneOf: [cpu, memory]}
      - {field: /resizePolicy/*/restartPolicy, oneOf: [NotRequired, RestartContainer]}
  - of: [core.v1.ContainerPort]
    source: *core
    rows:
      - {field: [/containerPort, /hostPort], between: &ports [1, 65535]}
  - of: [core.v1.ResourceRequirements]
    source: *core
    rows:
      - {field: [/limits, /requests], keys: resource-name}
      - {field: [/limits/*, /requests/*], least: 0}
      - {mirrored: [requests, limits, extended-resource]}
      - {ordered: [requests, limits]}
  - of: [core.v1.EnvVar]
    source: *core
    rows:
      - {field: /name, is: variable-name}
      - {field: /name, is: identifier, liftedIn: "1.32"}
      - {atMostOne: [value, valueFrom]}
      - field: /valueFrom/fieldRef/fieldPath
        oneOf:
          - metadata.name
          - metadata.namespace
          - metadata.uid
          - spec.nodeName
          - spec.serviceAccountName
          - status.hostIP
          - status.hostIPs
          - status.podIP
          - status.podIPs
        except: ^(metadata\.(labels|annotations)\['[-./_A-Za-z0-9]+'\]|spec\.host)$
  - of: [core.v1.EnvVarSource]
    source: *core
    rows:
      - {atLeastOne: [/configMapKeyRef, /secretKeyRef, /fieldRef, /resourceFieldRef, /fileKeyRef]}
      - {atMostOne: [configMapKeyRef, secretKeyRef, fieldRef, resourceFieldRef]}
  - of: [core.v1.ObjectFieldSelector]
    source: *core
    rows:
      - {field: /apiVersion, oneOf: [v1]}
  - of: [core.v1.ResourceFieldSelector]
    source: *core
    rows:
      - field: /resource
        oneOf: [limits.cpu, limits.memory, limits.ephemeral-storage, requests.cpu, requests.memory, requests.ephemeral-storage]
        except: ^(limits|requests)\.hugepages-
  - of: [core.v1.ConfigMapKeySelector, core.v1.SecretKeySelector]
    source: *core
    rows:
      - {requires: [name]}
      - {field: /name, is: dns-subdomain}
      - {field: /key, is: data-key}
  - of: [core.v1.EnvFromSource]
    source: *core
    rows:
      - {atLeastOne: [/configMapRef, /secretRef]}
      - {atMostOne: [configMapRef, secretRef]}
      - {field: /prefix, is: variable-name}
  - of: [core.v1.ConfigMapEnvSource, core.v1.SecretEnvSource]
    source: *core
    rows:
      - {requires: [name]}
      # The server reads this name as a prefix, which may end in a dash.
      - {field: /name, is: dns-subdomain, except: -$}

  - of: [core.v1.Probe]
    source: *core
    rows:
      - {atLeastOne: [/exec, /httpGet, /tcpSocket, /grpc]}
      - {atMostOne: [exec, httpGet, tcpSocket, grpc]}
      - {field: [/initialDelaySeconds, /timeoutSeconds, /periodSeconds, /successThreshold, /failureThreshold], least: 0}
      - {field: /terminationGracePeriodSeconds, least: 1, evenEmpty: true}
  - of: [core.v1.LifecycleHandler]
    source: *core
    rows:
      - {atLeastOne: [/exec, /httpGet, /tcpSocket, /sleep]}
      - {atMostOne: [exec, httpGet, tcpSocket, sleep]}
      - {field: /sleep/seconds, least: 0}
      - {field: /sleep/seconds, least: 1, evenEmpty: true, liftedIn: "1.33"}
  - of: [core.v1.ExecAction]
    source: *core
    rows:
      - {requires: [command]}
  - of: [core.v1.HTTPGetAction, core.v1.TCPSocketAction]
    source: *core
    rows:
      - {field: /port, between: *ports}
      - {field: /port, is: port-name}
  - of: [core.v1.GRPCAction]
    source: *core
    rows:
      - {field: /port, between: *ports}
  - of: [core.v1.HTTPHeader]
    source: *core
    rows:
      - {field: /name, is: header-name}

  - of: [core.v1.SecurityContext, core.v1.PodSecurityContext]
    source: *core
    rows:
      - {field: [/runAsUser, /runAsGroup], between: &ids [0, 2147483647]}
  - of: [core.v1.SecurityContext]
    source: *core
    rows:
      - {forbids: [privileged], when: {/allowPrivilegeEscalation: [false]}}
      - field: /capabilities/add/*
        avoids: ^CAP_SYS_ADMIN$
        when: {/allowPrivilegeEscalation: [false], /capabilities/add/*: [CAP_SYS_ADMIN]}
        says: may not have CAP_SYS_ADMIN when "allowPrivilegeEscalation" is false
  - of: [core.v1.PodSecurityContext]
    source: *core
    rows:
      - {field: [/fsGroup, /supplementalGroups/*], between: *ids}
      - field: /sysctls/*/name
        matches: ^([a-z0-9]([-_a-z0-9]*[a-z0-9])?[./])*[a-z0-9]([-_a-z0-9]*[a-z0-9])?$
        says: must be a kernel parameter, such as net.core.somaxconn
      - {field: /sysctls, unique: /*/name}
  - of: [core.v1.SeccompProfile, core.v1.AppArmorProfile]
    source: *core
    rows:
      - {requires: [localhostProfile], when: {/type: [Localhost]}, evenEmpty: true}
      - {forbids: [localhostProfile], when: {/type: [RuntimeDefault, Unconfined]}, evenEmpty: true}
  - of: [core.v1.SeccompProfile]
    source: *core
    rows:
      - {field: /localhostProfile, is: relative-path}
