# Objects that the API server accepts, with every field that a row of policies/api/rules/ is about.
# scripts/schemas and test_rules.py damage them one field at a time. Names are of no importance.
- apiVersion: v1
  kind: Pod
  metadata: {name: whole, labels: &labels {app: shop}, annotations: {note: any text}}
  spec:
    activeDeadlineSeconds: 600
    restartPolicy: OnFailure
    serviceAccountName: shop
    hostname: shop
    subdomain: shops
    nodeSelector: {disk: ssd}
    os: {name: linux}
    dnsPolicy: None
    dnsConfig: {nameservers: [192.0.2.1], searches: [example.com], options: [{name: ndots, value: "2"}]}
    hostAliases: [{ip: 192.0.2.2, hostnames: [db.example.com]}]
    readinessGates: [{conditionType: example.com/ready}]
    schedulingGates: [{name: example.com/quota}]
    shareProcessNamespace: true
    resourceClaims: [{name: gpu, resourceClaimName: gpu}]
    imagePullSecrets: [{name: login}]
    tolerations:
      - {key: slow, operator: Equal, value: very, effect: NoExecute, tolerationSeconds: 30}
      - {key: spot, operator: Exists, effect: NoSchedule}
    topologySpreadConstraints:
      - maxSkew: 1
        minDomains: 2
        topologyKey: zone
        whenUnsatisfiable: DoNotSchedule
        labelSelector: &selector {matchLabels: *labels}
        matchLabelKeys: [revision]
        nodeAffinityPolicy: Honor
        nodeTaintsPolicy: Ignore
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution: &nodes
          nodeSelectorTerms:
            - matchExpressions:
                - {key: zone, operator: In, values: [north]}
                - {key: cores, operator: Gt, values: ["4"]}
                - {key: disk, operator: Exists}
              matchFields: [{key: metadata.name, operator: NotIn, values: [old]}]
        preferredDuringSchedulingIgnoredDuringExecution:
          - {weight: 1, preference: {matchExpressions: [{key: zone, operator: In, values: [north]}]}}
      podAntiAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            podAffinityTerm:
              topologyKey: zone
              namespaces: [shop]
              matchLabelKeys: [revision]
              labelSelector: &expressions
                matchExpressions: [{key: app, operator: In, values: [shop]}, {key: old, operator: DoesNotExist}]
    securityContext:
      runAsUser: 1000
      runAsGroup: 1000
      fsGroup: 1000
      fsGroupChangePolicy: Always
      supplementalGroups: [2000]
      supplementalGroupsPolicy: Merge
      sysctls: [{name: net.core.somaxconn, value: "1024"}]
      seccompProfile: {type: Localhost, localhostProfile: shop.json}
      appArmorProfile: {type: Localhost, localhostProfile: shop}
    initContainers:
      - {name: prepare, image: shop}
      - name: sidecar
        image: shop
        restartPolicy: Always
        securityContext: {privileged: true}
        volumeMounts: [{name: host, mountPath: /host, mountPropagation: Bidirectional}]
    containers:
      - name: shop
        image: shop
        imagePullPolicy: Always
        terminationMessagePolicy: File
        ports: [{name: web, containerPort: 8080, hostPort: 80, protocol: TCP}]
        resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]
        resources:
          requests: {cpu: 100m, memory: 1Gi, example.com/gpu: 1}
          limits: {cpu: 1, memory: 1Gi, example.com/gpu: 1}
          claims: [{name: gpu}]
        env:
          - {name: PLAIN, value: text}
          - {name: POD, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.name}}}
          - {name: APP, valueFrom: {fieldRef: {fieldPath: "metadata.labels['app']"}}}
          - {name: CPU, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}
          - {name: MODE, valueFrom: {configMapKeyRef: {name: shop, key: mode}}}
          - {name: TOKEN, valueFrom: {secretKeyRef: {name: shop, key: token}}}
        envFrom: [{prefix: SHOP_, configMapRef: {name: shop}}, {secretRef: {name: shop}}]
        livenessProbe:
          httpGet: {path: /, port: web, scheme: HTTP, httpHeaders: [{name: X-Probe, value: live}]}
          initialDelaySeconds: 1
          timeoutSeconds: 1
          periodSeconds: 1
          successThreshold: 1
          failureThreshold: 1
          terminationGracePeriodSeconds: 1
        readinessProbe: {tcpSocket: {port: 8080}}
        startupProbe: {grpc: {port: 8080}}
        lifecycle: {postStart: {exec: {command: ["true"]}}, preStop: {sleep: {seconds: 5}}}
        securityContext:
          runAsUser: 1000
          runAsGroup: 1000
          procMount: Default
          allowPrivilegeEscalation: false
          capabilities: {add: [NET_ADMIN], drop: [ALL]}
          seccompProfile: {type: RuntimeDefault}
          appArmorProfile: {type: RuntimeDefault}
        volumeMounts:
          - {name: config, mountPath: /config, subPath: shop.yaml, mountPropagation: None}
          - {name: scratch, mountPath: /scratch, subPathExpr: logs}
    volumes:
      - {name: config, configMap: {name: shop, defaultMode: 420, items: [{key: a, path: a, mode: 256}]}}
      - {name: secret, secret: {secretName: shop, defaultMode: 420}}
      - {name: scratch, emptyDir: {sizeLimit: 1Gi}}
      - {name: host, hostPath: {path: /var/log, type: Directory}}
      - {name: claim, persistentVolumeClaim: {claimName: shop}}
      - {name: share, nfs: &nfs {server: nfs.example.com, path: /shop}}
      - {name: store, csi: {driver: csi.example.com, nodePublishSecretRef: {name: shop}}}
      - name: own
        ephemeral:
          volumeClaimTemplate:
            metadata: &metadata {labels: *labels, annotations: {note: any text}}
            spec: &claim {accessModes: [ReadWriteOnce], storageClassName: fast, volumeMode: Filesystem, resources: {requests: {storage: 1Gi}}}
      - name: about
        downwardAPI:
          defaultMode: 420
          items:
            - {path: labels, mode: 256, fieldRef: {fieldPath: metadata.labels}}
            - {path: cpu, resourceFieldRef: {containerName: shop, resource: limits.cpu}}
      - name: all
        projected:
          defaultMode: 420
          sources:
            - configMap: {name: shop, items: [{key: a, path: a}]}
            - secret: {name: shop, items: [{key: b, path: b}]}
            - serviceAccountToken: {path: token, expirationSeconds: 3600}
- apiVersion: v1
  kind: Pod
  metadata: {name: on-the-host}
  spec:
    hostNetwork: true
    hostPID: true
    serviceAccount: shop
    nodeName: north-1
    containers: [{name: shop, image: shop, ports: [{containerPort: 80, hostPort: 80}]}]
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: shop}
  spec:
    replicas: 2
    minReadySeconds: 5
    progressDeadlineSeconds: 60
    revisionHistoryLimit: 3
    strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}}
    selector: *selector
    template:
      metadata: *metadata
      spec:
        restartPolicy: Always
        dnsPolicy: ClusterFirst
        priorityClassName: high
        preemptionPolicy: Never
        runtimeClassName: sandbox
        containers: &containers [{name: shop, image: shop}]
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: recreated}
  spec:
    strategy: {type: Recreate}
    selector: *expressions
    template: &template {metadata: *metadata, spec: {containers: *containers}}
- {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: shop}, spec: {selector: *selector, template: *template}}
- {apiVersion: v1, kind: ReplicationController, metadata: {name: shop}, spec: {template: *template}}
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: shop}
  spec:
    updateStrategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
    selector: *selector
    template: *template
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: shop}
  spec:
    serviceName: shop
    podManagementPolicy: Parallel
    ordinals: {start: 1}
    updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}
    persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Retain}
    selector: *selector
    template:
      metadata: *metadata
      spec: {containers: *containers, volumes: [{name: data, persistentVolumeClaim: {claimName: ""}}]}
    volumeClaimTemplates: [{metadata: {name: data, labels: *labels}, spec: *claim}]
- apiVersion: batch/v1
  kind: Job
  metadata: {name: shop}
  spec:
    completionMode: Indexed
    completions: 2
    parallelism: 2
    backoffLimitPerIndex: 1
    podReplacementPolicy: Failed
    podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [3]}}]}
    template: &once {spec: {restartPolicy: Never, containers: *containers}}
- apiVersion: batch/v1
  kind: CronJob
  metadata: {name: shop}
  spec:
    schedule: 0 3 * * *
    timeZone: Etc/UTC
    concurrencyPolicy: Forbid
    jobTemplate: {metadata: *metadata, spec: {template: *once}}
- apiVersion: autoscaling/v1
  kind: HorizontalPodAutoscaler
  metadata: {name: shop}
  spec: {scaleTargetRef: &target {apiVersion: apps/v1, kind: Deployment, name: shop}, minReplicas: 1, maxReplicas: 3}
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: {name: by-resources}
  spec:
    scaleTargetRef: *target
    minReplicas: 1
    maxReplicas: 3
    behavior:
      scaleUp: {selectPolicy: Max, stabilizationWindowSeconds: 60, policies: [{type: Pods, value: 1, periodSeconds: 60}]}
    metrics:
      - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}
      - {type: ContainerResource, containerResource: {name: cpu, container: shop, target: &average {type: AverageValue, averageValue: 1}}}
      - {type: Pods, pods: {metric: {name: calls, selector: *selector}, target: *average}}
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: {name: by-others}
  spec:
    scaleTargetRef: *target
    maxReplicas: 3
    metrics:
      - {type: External, external: {metric: {name: queue, selector: *expressions}, target: &value {type: Value, value: 10}}}
      - {type: Object, object: {describedObject: *target, metric: {name: calls}, target: *value}}
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {name: least}
  spec: {minAvailable: 1, selector: *selector, unhealthyPodEvictionPolicy: AlwaysAllow}
- {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: most}, spec: {maxUnavailable: 50%, selector: *expressions}}

- apiVersion: v1
  kind: Service
  metadata: {name: inside}
  spec:
    type: ClusterIP
    selector: *labels
    ipFamilies: [IPv4]
    ipFamilyPolicy: SingleStack
    internalTrafficPolicy: Local
    trafficDistribution: PreferClose
    sessionAffinity: ClientIP
    sessionAffinityConfig: {clientIP: {timeoutSeconds: 60}}
    ports: &ports [{name: web, port: 80, targetPort: web, protocol: TCP, appProtocol: http}]
- {apiVersion: v1, kind: Service, metadata: {name: headless}, spec: {clusterIP: None, selector: *labels}}
- {apiVersion: v1, kind: Service, metadata: {name: alias}, spec: {type: ExternalName, externalName: shop.example.com}}
- apiVersion: v1
  kind: Service
  metadata: {name: outside}
  spec:
    type: LoadBalancer
    externalIPs: [192.0.2.3]
    externalTrafficPolicy: Local
    healthCheckNodePort: 31001
    allocateLoadBalancerNodePorts: true
    loadBalancerClass: example.com/fast
    loadBalancerSourceRanges: [192.0.2.0/24]
    ports: [{port: 80, nodePort: 31000}]
- apiVersion: v1
  kind: Endpoints
  metadata: {name: shop}
  subsets: [{addresses: [{ip: 192.0.2.4}], ports: [{name: web, port: 80, protocol: TCP}]}]
- apiVersion: discovery.k8s.io/v1
  kind: EndpointSlice
  metadata: {name: shop}
  addressType: IPv4
  endpoints: [{addresses: [192.0.2.4]}]
  ports: [{name: web, port: 80, protocol: TCP}]
- apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: {name: shop, annotations: {kubernetes.io/ingress.class: edge}}
  spec:
    ingressClassName: edge
    tls: [{hosts: ["*.example.com"], secretName: shop}]
    rules:
      - host: shop.example.com
        http:
          paths:
            - {path: /cart, pathType: Prefix, backend: {service: {name: shop, port: {name: web}}}}
            - {path: /art, pathType: ImplementationSpecific, backend: {resource: {apiGroup: example.com, kind: Bucket, name: art}}}
- apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: {name: fallback}
  spec: {defaultBackend: {service: {name: shop, port: {number: 80}}}}
- {apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: edge}, spec: {controller: example.com/edge}}
- apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  metadata: {name: shop}
  spec:
    podSelector: *selector
    policyTypes: [Ingress, Egress]
    ingress: [{from: [{podSelector: *selector, namespaceSelector: *expressions}], ports: [{port: web, protocol: TCP}]}]
    egress: [{to: [{ipBlock: {cidr: 10.0.0.0/8, except: [10.1.0.0/16]}}], ports: [{port: 8000, endPort: 9000}]}]

- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: shop}, spec: {<<: *claim, selector: *selector, dataSource: {kind: PersistentVolumeClaim, name: old}}}
# The server drops a source that it does not know.
- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: blank}, spec: {<<: *claim, dataSource: {}}}
- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: local}
  spec:
    <<: &volume {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, storageClassName: fast}
    volumeMode: Filesystem
    persistentVolumeReclaimPolicy: Retain
    local: {path: /mnt/shop}
    nodeAffinity: {required: *nodes}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: share}, spec: {<<: *volume, nfs: *nfs}}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: store}, spec: {<<: *volume, csi: {driver: csi.example.com, volumeHandle: one}}}
- apiVersion: storage.k8s.io/v1
  kind: StorageClass
  metadata: {name: fast}
  provisioner: csi.example.com
  reclaimPolicy: Retain
  volumeBindingMode: Immediate
- apiVersion: storage.k8s.io/v1
  kind: CSIDriver
  metadata: {name: csi.example.com}
  spec: {fsGroupPolicy: File, volumeLifecycleModes: [Persistent]}
- {apiVersion: v1, kind: ConfigMap, metadata: {name: shop, namespace: default}, data: {mode: fast}, binaryData: {logo: AAAA}}
- {apiVersion: v1, kind: Secret, metadata: {name: plain}, data: {one: AAAA}, stringData: {two: text}}
- {apiVersion: v1, kind: Secret, metadata: {name: tls}, type: kubernetes.io/tls, data: {tls.crt: "", tls.key: null}}
- {apiVersion: v1, kind: Secret, metadata: {name: basic}, type: kubernetes.io/basic-auth, stringData: {username: shop}}
- {apiVersion: v1, kind: Secret, metadata: {name: ssh}, type: kubernetes.io/ssh-auth, stringData: {ssh-privatekey: none}}
- {apiVersion: v1, kind: Secret, metadata: {name: login}, type: kubernetes.io/dockerconfigjson, data: {.dockerconfigjson: e30=}}
- {apiVersion: v1, kind: Secret, metadata: {name: text}, type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: "{}"}}
- apiVersion: v1
  kind: Secret
  metadata: {name: token, annotations: {kubernetes.io/service-account.name: shop}}
  type: kubernetes.io/service-account-token

- {apiVersion: v1, kind: Namespace, metadata: {name: specimen}}
- {apiVersion: v1, kind: ServiceAccount, metadata: {name: shop}, imagePullSecrets: [{name: login}]}
- apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata: {name: "shop:read"}
  rules: [&read {apiGroups: [""], resources: [pods], resourceNames: [shop], verbs: [get]}]
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata: {name: "shop:read"}
  rules: [*read, {nonResourceURLs: [/metrics], verbs: [get]}]
- {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: all}, aggregationRule: {clusterRoleSelectors: [*selector]}}
- apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata: {name: shop}
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: "shop:read"}
  subjects: &subjects
    - {kind: ServiceAccount, name: shop, namespace: default}
    - {kind: Group, name: Shop Keepers, apiGroup: rbac.authorization.k8s.io}
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata: {name: shop}
  roleRef: {kind: ClusterRole, name: "shop:read"}
  subjects: *subjects
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingWebhookConfiguration
  metadata: {name: shop}
  webhooks:
    - &webhook
      name: check.example.com
      admissionReviewVersions: [v1]
      sideEffects: None
      failurePolicy: Fail
      matchPolicy: Exact
      timeoutSeconds: 5
      namespaceSelector: *expressions
      matchConditions: [{name: always, expression: "true"}]
      clientConfig: {service: {name: shop, namespace: default, path: /check, port: 443}, caBundle: AAAA}
      rules: [&rule {apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [carts], scope: Namespaced}]
- apiVersion: admissionregistration.k8s.io/v1
  kind: MutatingWebhookConfiguration
  metadata: {name: shop}
  webhooks: [{<<: *webhook, reinvocationPolicy: Never, clientConfig: {url: "https://shop.example.com/check"}}]
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: shop}
  spec: {failurePolicy: Fail, matchConstraints: {matchPolicy: Exact, resourceRules: [*rule]}, validations: [{expression: "true", reason: Invalid}]}
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: shop}
  spec: {policyName: shop, validationActions: [Deny]}
- apiVersion: apiregistration.k8s.io/v1
  kind: APIService
  metadata: {name: v1.shop.example.com}
  spec: &aggregated
    group: shop.example.com
    version: v1
    groupPriorityMinimum: 100
    versionPriority: 100
    service: {name: shop, namespace: default, port: 443}
    caBundle: AAAA
- apiVersion: apiregistration.k8s.io/v1
  kind: APIService
  metadata: {name: v2.shop.example.com}
  spec: {<<: *aggregated, version: v2, caBundle: null, insecureSkipTLSVerify: true}
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: carts.specimen.example.com}
  spec:
    group: specimen.example.com
    scope: Namespaced
    names: {kind: Cart, plural: carts, singular: cart, shortNames: [ct]}
    versions:
      - {name: v1, served: true, storage: true, schema: &open {openAPIV3Schema: {type: object}}}
      - {name: v2, served: false, storage: false, schema: *open}
- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 1000, preemptionPolicy: Never}
- {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: gpu.example.com}, spec: {}}
- {apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: sandbox}, handler: sandbox}
- apiVersion: v1
  kind: ResourceQuota
  metadata: {name: shop}
  spec: {hard: {pods: 10}, scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [high]}]}}
- apiVersion: v1
  kind: LimitRange
  metadata: {name: shop}
  spec: {limits: [{type: Container, min: {cpu: 1}, defaultRequest: {cpu: 2}, default: {cpu: 3}, max: {cpu: 4}}]}
