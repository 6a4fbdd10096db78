version: 1
source: >-
  Run: kube-apiserver 1.34.3, with server-side apply of one changed field at a time; scripts/e2e has it
  judge the changes in tests/updates.
# `at` cannot change once the object exists, but for what lies under `except`. A `*` is every item.
# `rule` loosens that: a `setOnce` field may get its first value, one that `staysIfAbsent` may be left out,
# a quantity that `grows` may not shrink, and a list that is `extended` may gain items.
# `was` and `is` are conditions on the installed and the new object; null is unset, and "*" any value.
updates:
  - {kinds: [Deployment, DaemonSet, ReplicaSet], at: [/spec/selector]}
  - {kinds: [StatefulSet], at: [/spec/selector, /spec/serviceName, /spec/podManagementPolicy]}
  - kinds: [StatefulSet]
    at: [/spec/volumeClaimTemplates]
    except: [/spec/volumeClaimTemplates/*/apiVersion, /spec/volumeClaimTemplates/*/kind, /spec/volumeClaimTemplates/*/status]
  # The server fills in rollingUpdate, which then belongs to nobody, and so is never removed.
  - &leftover
    kinds: [Deployment]
    at: [/spec/strategy/type]
    was: {/spec/strategy/type: [null, RollingUpdate], /spec/strategy/rollingUpdate: [null]}
    is: {/spec/strategy/type: [Recreate]}
    because: server-side apply, as in Helm 4 and Flux, leaves the installed rollingUpdate beside it
    patch: '{"spec":{"strategy":{"type":"Recreate","rollingUpdate":null}}}'
  - <<: *leftover
    kinds: [StatefulSet]
    at: [/spec/updateStrategy/type]
    was: {/spec/updateStrategy/type: [null], /spec/updateStrategy/rollingUpdate: [null]}
    is: {/spec/updateStrategy/type: [OnDelete]}
    patch: '{"spec":{"updateStrategy":{"type":"OnDelete","rollingUpdate":null}}}'

  - kinds: [Job]
    at: [/spec/selector, /spec/completionMode, /spec/podFailurePolicy, /spec/successPolicy, /spec/backoffLimitPerIndex, /spec/managedBy]
    filledIn: true
  - {kinds: [Job], at: [/spec/completions], was: {/spec/completionMode: [null, NonIndexed]}, filledIn: true}
  - kinds: [Job]
    at: [/spec/template]
    was: {/spec/suspend: [null, false]}
    except: [/spec/template/spec/serviceAccountName, /spec/template/spec/serviceAccount]
    filledIn: true
  - kinds: [Job]
    at: [/spec/template/spec]
    was: {/spec/suspend: [true]}
    except:
      - /spec/template/spec/serviceAccountName
      - /spec/template/spec/serviceAccount
      - /spec/template/spec/affinity/nodeAffinity
      - /spec/template/spec/nodeSelector
      - /spec/template/spec/tolerations
      - /spec/template/spec/schedulingGates
    filledIn: true
  # The server keeps a copy under the field's old name.
  - {kinds: [Job], at: [/spec/template/spec/serviceAccountName], rule: staysIfAbsent}
  - kinds: [Pod]
    at: [/spec]
    except:
      - /spec/containers/*/image
      - /spec/initContainers/*/image
      - /spec/activeDeadlineSeconds
      - /spec/tolerations
      - /spec/schedulingGates
      - /spec/serviceAccountName
      - /spec/serviceAccount
    filledIn: true
  - {kinds: [Pod], at: [/spec/serviceAccountName], rule: staysIfAbsent}
  - {kinds: [Pod], at: [/spec/tolerations], rule: extended, filledIn: true}

  - &address
    kinds: [Service]
    at: [/spec/clusterIP]
    rule: staysIfAbsent
    was: {/spec/clusterIP: ["*"]}
    is: &with-address {/spec/type: [null, ClusterIP, NodePort, LoadBalancer]}
  # One that states no address was given one.
  - {kinds: [Service], at: [/spec/clusterIP], was: {<<: *with-address, /spec/clusterIP: [null]}, is: {/spec/clusterIP: [None]}}
  - kinds: [Service]
    at: [/spec/type]
    was: {/spec/clusterIP: [None]}
    is: {/spec/type: [NodePort, LoadBalancer]}
    because: the Service stays headless
  - {<<: *address, at: [/spec/ipFamilies/0], was: {/spec/ipFamilies/0: ["*"], /spec/clusterIP: [null]}}
  - {kinds: [Service], at: [/spec/loadBalancerClass], was: &balancer {/spec/type: [LoadBalancer]}, is: *balancer}
  - kinds: [Service]
    at: [/spec/healthCheckNodePort]
    rule: staysIfAbsent
    was: {<<: *balancer, /spec/healthCheckNodePort: ["*"]}
    is: {<<: *balancer, /spec/externalTrafficPolicy: [Local]}

  - kinds: [PersistentVolumeClaim]
    at: [/spec]
    except: [/spec/resources/requests/storage, /spec/volumeAttributesClassName, /spec/volumeName, /spec/storageClassName]
    filledIn: true
  - {kinds: [PersistentVolumeClaim], at: [/spec/volumeName, /spec/storageClassName], rule: setOnce, filledIn: true}
  - {kinds: [PersistentVolumeClaim], at: [/spec/resources/requests/storage], rule: grows}
  - {kinds: [PersistentVolumeClaim], at: [/metadata/annotations/volume.beta.kubernetes.io~1storage-class], is: {/spec/storageClassName: [null]}}
  - kinds: [PersistentVolume]
    at: [/spec]
    except:
      - /spec/capacity
      - /spec/accessModes
      - /spec/claimRef
      - /spec/mountOptions
      - /spec/nodeAffinity
      - /spec/persistentVolumeReclaimPolicy
      - /spec/storageClassName
      - /spec/volumeAttributesClassName
      - /spec/csi/controllerExpandSecretRef
    filledIn: true
  - {kinds: [PersistentVolume], at: [/spec/nodeAffinity, /spec/csi/controllerExpandSecretRef], rule: setOnce}
  - {kinds: [StorageClass], at: [/provisioner, /parameters, /reclaimPolicy, /volumeBindingMode]}
  - {kinds: [CSIDriver], at: [/spec/attachRequired, /spec/volumeLifecycleModes]}

  - {kinds: [Secret], at: [/type]}
  - {kinds: [Secret, ConfigMap], at: [/data, /binaryData, /immutable], was: {/immutable: [true]}}
  - {kinds: [RoleBinding, ClusterRoleBinding], at: [/roleRef]}
  - {kinds: [IngressClass], at: [/spec/controller]}
  - {kinds: [PriorityClass], at: [/value, /preemptionPolicy]}
  - {kinds: [RuntimeClass], at: [/handler]}
  - {kinds: [ResourceQuota], at: [/spec/scopes]}
  - {kinds: [EndpointSlice], at: [/addressType]}
  - {kinds: [CustomResourceDefinition], at: [/spec/scope, /spec/names/kind]}
  - {kinds: [CustomResourceDefinition], at: [/spec/versions], rule: keepsStoredVersion, because: objects are stored in a version that it leaves out}

# What an absent field counts as, by the end of its path. Any other counts as zero, false or empty.
absent:
  - {at: [podManagementPolicy], is: OrderedReady}
  - {at: [volumeMode], is: Filesystem}
  - {at: [completionMode], is: NonIndexed}
  - {at: [completions, probe/successThreshold, probe/timeoutSeconds], is: 1}
  - {at: [probe/periodSeconds], is: 10}
  - {at: [probe/failureThreshold], is: 3}
  - {at: [httpGet/scheme], is: HTTP}
  - {at: [httpGet/path], is: /}
  - {at: [dnsPolicy], is: ClusterFirst}
  - {at: [restartPolicy], kinds: [Pod], is: Always}
  - {at: [enableServiceLinks], kinds: [Pod], is: true}
  - {at: [schedulerName], is: default-scheduler}
  - {at: [terminationGracePeriodSeconds], is: 30}
  - {at: [terminationMessagePath], is: /dev/termination-log}
  - {at: [terminationMessagePolicy], is: File}
  - {at: [protocol], is: TCP}
  - {at: [fieldRef/apiVersion], is: v1}
  - {at: [defaultMode], is: 420}
  - {at: [expirationSeconds], is: 3600}
  - {at: [type], kinds: [Secret], is: Opaque}
  - {at: [roleRef/apiGroup], is: rbac.authorization.k8s.io}
  - {at: [reclaimPolicy], is: Delete}
  - {at: [volumeBindingMode], is: Immediate}
  - {at: [attachRequired], is: true}
  - {at: [volumeLifecycleModes], is: [Persistent]}
  - {at: [preemptionPolicy], kinds: [PriorityClass, Pod], is: PreemptLowerPriority}
  - {at: [resources, metadata, spec/securityContext], is: {}}
  # The server tells these from zero, false or empty.
  - at:
      - securityContext/*
      - storageClassName
      - automountServiceAccountToken
      - enableServiceLinks
      - shareProcessNamespace
      - hostUsers
      - optional
      - tolerationSeconds
      - backoffLimitPerIndex
    is: null
