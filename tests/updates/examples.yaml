# Changes to installed objects. tests/cli/upgrades.rs holds kubemend to these verdicts, and
# tests/e2e/test_cluster_updates.py the API server. `installed` and each change are JSON merge patches.
version: 1
parts:
  pod: &pod {containers: [{name: app, image: "example.com/app:1"}]}
  pods: &pods
    selector: {matchLabels: {app: a}}
    template: {metadata: {labels: {app: a, tier: b}}, spec: *pod}
  claim: &claim {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  narrower: &narrower {spec: {selector: {matchLabels: {tier: b}}}}
  image: &image {containers: [{name: app, image: "example.com/app:2"}]}
  job: &job {apiVersion: batch/v1, kind: Job, spec: {template: {spec: {<<: *pod, restartPolicy: Never}}}}
  service: &service {apiVersion: v1, kind: Service, spec: {ports: [{port: 80}]}}
examples:
  - object: &deployment {apiVersion: apps/v1, kind: Deployment, spec: *pods}
    refused: [*narrower, {spec: {strategy: {type: Recreate}}}]
    accepted: [{spec: {replicas: 3}}, {spec: {template: {spec: *image}}}]
  - object: *deployment
    installed: {spec: {strategy: {rollingUpdate: {maxSurge: 1}}}}
    accepted: [{spec: {strategy: {type: Recreate, rollingUpdate: null}}}]
  - {object: {apiVersion: apps/v1, kind: DaemonSet, spec: *pods}, refused: [*narrower]}
  - {object: {apiVersion: apps/v1, kind: ReplicaSet, spec: *pods}, refused: [*narrower]}
  - object:
      apiVersion: apps/v1
      kind: StatefulSet
      spec: {<<: *pods, serviceName: a, volumeClaimTemplates: [{metadata: {name: data}, spec: *claim}]}
    refused:
      - *narrower
      - {spec: {serviceName: b}}
      - {spec: {podManagementPolicy: Parallel}}
      - {spec: {volumeClaimTemplates: [{metadata: {name: data, labels: {chart: a-2}}, spec: *claim}]}}
      - {spec: {updateStrategy: {type: OnDelete}}}
    accepted:
      - {spec: {podManagementPolicy: OrderedReady}}
      - spec:
          volumeClaimTemplates:
            - metadata: {name: data}
              spec: {<<: *claim, volumeMode: Filesystem, resources: {requests: {storage: 1024Mi}}}
  - object: *job
    refused:
      - {spec: {template: {spec: *image}}}
      - {spec: {completions: 2}}
      - {spec: {completions: 1, completionMode: Indexed}}
      - {spec: {managedBy: example.com/queue}}
      - {spec: {template: {spec: {nodeSelector: {disk: ssd}}}}}
      - {spec: {template: {spec: {serviceAccountName: other}}}}
    accepted: [{spec: {backoffLimit: 2}}, {spec: {template: {spec: {dnsPolicy: ClusterFirst}}}}]
  - object: *job
    installed: {spec: {suspend: true}}
    refused: [{spec: {template: {spec: *image}}}]
    accepted: [{spec: {template: {spec: {nodeSelector: {disk: ssd}}}}}]
  - object: {apiVersion: v1, kind: Pod, spec: {<<: *pod, tolerations: [&spot {key: spot, operator: Exists}]}}
    refused:
      - {spec: {restartPolicy: Never}}
      - {spec: {serviceAccountName: other}}
      - {spec: {tolerations: [{key: gpu, operator: Exists}]}}
    accepted: [{spec: {activeDeadlineSeconds: 60}}, {spec: *image}]
  - object: *service
    refused: [{spec: {clusterIP: None}}]
    accepted: [{spec: {type: LoadBalancer}}]
  - object: *service
    installed: {spec: {clusterIP: None}}
    refused: [{spec: {type: LoadBalancer, clusterIP: null}}]
    accepted: [{spec: {clusterIP: null}}]
  - object: *service
    installed: {spec: {ipFamilies: [IPv4]}}
    refused: [{spec: {ipFamilies: [IPv6]}}]
  - object: *service
    installed: {spec: {type: LoadBalancer, externalTrafficPolicy: Local, healthCheckNodePort: 30011}}
    refused: [{spec: {loadBalancerClass: example.com/other}}, {spec: {healthCheckNodePort: 30012}}]
  - object: {apiVersion: v1, kind: PersistentVolumeClaim, spec: {<<: *claim, storageClassName: fast}}
    refused:
      - {spec: {accessModes: [ReadWriteMany]}}
      - {spec: {storageClassName: slow}}
      - {spec: {resources: {requests: {storage: 512Mi}}}}
    accepted: [{spec: {volumeName: data}}]
  - object: {apiVersion: v1, kind: PersistentVolumeClaim, spec: *claim}
    installed: {metadata: {annotations: {volume.beta.kubernetes.io/storage-class: fast}}}
    refused: [{metadata: {annotations: {volume.beta.kubernetes.io/storage-class: slow}}}]
  - object:
      apiVersion: v1
      kind: PersistentVolume
      spec:
        accessModes: [ReadWriteOnce]
        capacity: {storage: 1Gi}
        hostPath: {path: /data}
        nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: disk, operator: Exists}]}]}}
    refused: [{spec: {hostPath: {path: /other}}}, {spec: {nodeAffinity: null}}]
    accepted: [{spec: {capacity: {storage: 2Gi}}}]
  - object: {apiVersion: storage.k8s.io/v1, kind: StorageClass, provisioner: example.com/a}
    refused: [{provisioner: example.com/b}, {parameters: {a: b}}, {reclaimPolicy: Retain}, {volumeBindingMode: WaitForFirstConsumer}]
    accepted: [{reclaimPolicy: Delete}, {allowVolumeExpansion: true}]
  - object: {apiVersion: storage.k8s.io/v1, kind: CSIDriver, spec: {podInfoOnMount: true}}
    refused: [{spec: {attachRequired: false}}, {spec: {volumeLifecycleModes: [Ephemeral]}}]
    accepted: [{spec: {attachRequired: true}}]
  - object: {apiVersion: v1, kind: Secret, data: {a: YQ==}}
    refused: [{type: example.com/token}]
    accepted: [{type: Opaque}, {data: {a: Yg==}}]
  - object: {apiVersion: v1, kind: ConfigMap, immutable: true, data: {a: a}}
    refused: [{data: {a: b}}, {immutable: false}]
    accepted: [{metadata: {labels: {a: b}}}]
  - object: {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: a}}
    refused: [{roleRef: {name: b}}]
    accepted: [{subjects: [{kind: ServiceAccount, name: a}]}]
  - object: {apiVersion: networking.k8s.io/v1, kind: IngressClass, spec: {controller: example.com/a}}
    refused: [{spec: {controller: example.com/b}}]
  - object: {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, value: 1}
    refused: [{value: 2}, {preemptionPolicy: Never}]
    accepted: [{preemptionPolicy: PreemptLowerPriority}]
  - {object: {apiVersion: node.k8s.io/v1, kind: RuntimeClass, handler: a}, refused: [{handler: b}]}
  - object: {apiVersion: v1, kind: ResourceQuota, spec: {hard: {pods: "90"}, scopes: [Terminating]}}
    refused: [{spec: {scopes: [NotTerminating]}}]
  - {object: {apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, addressType: IPv4, endpoints: []}, refused: [{addressType: IPv6}]}
  - object:
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.updates.example.com}
      spec:
        group: updates.example.com
        scope: Namespaced
        names: {kind: Widget, plural: widgets}
        versions: [&v1 {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
    refused: [{spec: {scope: Cluster}}, {spec: {names: {kind: Gadget}}}, {spec: {versions: [{<<: *v1, name: v2}]}}]
    accepted: [{spec: {versions: [{<<: *v1, storage: false}, {<<: *v1, name: v2}]}}]
