version: 1
# The operator names what it makes KIND-NAME, or with useLegacyNaming as the standalone charts do.
# So most rows come in pairs.
provides:
  - &single
    source: "Read: VictoriaMetrics operator, the types in api/operator/, and build/service.go, build/shard.go and each kind's folder in internal/controller/operator/factory/ (d0d258c8)."
    from: {group: operator.victoriametrics.com, kind: [VMSingle, VLSingle, VTSingle, VMAgent, VMAlert, VMAuth, VMAlertmanager]}
    unless: &legacy {/spec/useLegacyNaming: [true]}
    makes: {kind: Service, name: "{kind}-{name}"}
  - &legacy-single
    <<: *single
    unless: &usual {/spec/useLegacyNaming: [null, false]}
    makes: {kind: Service, name: "{name}"}

  - <<: *single
    when: &no-own-account {/spec/serviceAccountName: [null]}
    makes: {kind: ServiceAccount, name: "{kind}-{name}"}
  - <<: *legacy-single
    when: *no-own-account
    makes: {kind: ServiceAccount, name: "{name}"}

  # With useAsDefault, a serviceSpec changes the first Service and makes no second.
  - <<: *single
    when: &second-service {/spec/serviceSpec: ["*"], /spec/serviceSpec/useAsDefault: [null, false]}
    makes: {kind: Service, name: [/spec/serviceSpec/metadata/name, "{kind}-{name}-additional-service"]}
  - <<: *legacy-single
    when: *second-service
    makes: {kind: Service, name: [/spec/serviceSpec/metadata/name, "{name}-additional-service"]}

  - <<: *single
    from: &stateless {group: operator.victoriametrics.com, kind: [VMSingle, VLSingle, VTSingle, VMAlert, VMAuth]}
    makes: {kind: Deployment, name: "{kind}-{name}"}
  - <<: *legacy-single
    from: *stateless
    makes: {kind: Deployment, name: "{name}"}

  - <<: *single
    from: &stores {group: operator.victoriametrics.com, kind: [VMSingle, VLSingle, VTSingle]}
    when: &storage {/spec/storage: ["*"]}
    makes: {kind: PersistentVolumeClaim, name: "{kind}-{name}"}
  - <<: *legacy-single
    from: *stores
    when: *storage
    makes: {kind: PersistentVolumeClaim, name: "{name}"}

  - <<: *single
    from: &alertmanager {group: operator.victoriametrics.com, kind: VMAlertmanager}
    makes: {kind: StatefulSet, name: "vmalertmanager-{name}"}
  - <<: *legacy-single
    from: *alertmanager
    makes: {kind: StatefulSet, name: "{name}"}

  # An agent with shards has one numbered workload for each.
  - <<: *single
    from: &agent {group: operator.victoriametrics.com, kind: VMAgent}
    when: &as-deployment {/spec/statefulMode: [null, false], /spec/daemonSetMode: [null, false]}
    makes: {kind: Deployment, names: ["vmagent-{name}", "vmagent-{name}-#"]}
  - <<: *legacy-single
    from: *agent
    when: *as-deployment
    makes: {kind: Deployment, names: ["{name}", "{name}-#"]}
  - <<: *single
    from: *agent
    when: &as-stateful-set {/spec/statefulMode: [true], /spec/daemonSetMode: [null, false]}
    makes: {kind: StatefulSet, names: ["vmagent-{name}", "vmagent-{name}-#"]}
  - <<: *legacy-single
    from: *agent
    when: *as-stateful-set
    makes: {kind: StatefulSet, names: ["{name}", "{name}-#"]}
  - <<: *single
    from: *agent
    when: &as-daemon-set {/spec/daemonSetMode: [true]}
    makes: {kind: DaemonSet, name: "vmagent-{name}"}
  - <<: *legacy-single
    from: *agent
    when: *as-daemon-set
    makes: {kind: DaemonSet, name: "{name}"}

  - &cluster
    source: &cluster-source "Read: VictoriaMetrics operator, api/operator/v1beta1/vmcluster_types.go and vmextra_types.go, and internal/controller/operator/factory/vmcluster/vmcluster.go (d0d258c8)."
    from: &clusters {group: operator.victoriametrics.com, kind: VMCluster}
    when: *no-own-account
    unless: *legacy
    makes: {kind: ServiceAccount, name: "vmcluster-{name}"}
  - &legacy-cluster
    <<: *cluster
    unless: *usual
    makes: {kind: ServiceAccount, name: "{name}-vmcluster"}

  - <<: *cluster
    when: &insert {/spec/vminsert: ["*"]}
    makes: {kind: [Service, Deployment], name: "vminsert-{name}"}
  - <<: *legacy-cluster
    when: *insert
    makes: {kind: [Service, Deployment], name: "{name}-vminsert"}
  - <<: *cluster
    when: &select {/spec/vmselect: ["*"]}
    makes: {kind: [Service, StatefulSet], name: "vmselect-{name}"}
  - <<: *legacy-cluster
    when: *select
    makes: {kind: [Service, StatefulSet], name: "{name}-vmselect"}
  - <<: *cluster
    when: &store {/spec/vmstorage: ["*"]}
    makes: {kind: [Service, StatefulSet], name: "vmstorage-{name}"}
  - <<: *legacy-cluster
    when: *store
    makes: {kind: [Service, StatefulSet], name: "{name}-vmstorage"}

  - <<: *cluster
    when: &balanced {/spec/requestsLoadBalancer/enabled: [true]}
    makes: {kind: [Service, Deployment], name: "vmclusterlb-{name}"}
  - <<: *legacy-cluster
    when: *balanced
    makes: {kind: [Service, Deployment], name: "{name}-vmclusterlb"}
  - <<: *cluster
    when: *balanced
    makes: {kind: Service, names: ["vminsertinternal-{name}", "vmselectinternal-{name}"]}
  - <<: *legacy-cluster
    when: *balanced
    makes: {kind: Service, names: ["{name}-vminsert-internal", "{name}-vmselect-internal"]}

  # Each component may have a second Service. The wildcard stands for the component, in either naming.
  - source: *cluster-source
    from: *clusters
    each: [/spec/vminsert/serviceSpec, /spec/vmselect/serviceSpec, /spec/vmstorage/serviceSpec, /spec/requestsLoadBalancer/spec/serviceSpec]
    when: {/useAsDefault: [null, false]}
    makes: {kind: Service, name: [/metadata/name, "*{name}*-additional-service"]}

  - &user
    source: "Read: VictoriaMetrics operator, api/operator/v1beta1/vmuser_types.go and internal/controller/operator/factory/vmauth/vmusers_config.go (d0d258c8)."
    from: {group: operator.victoriametrics.com, kind: VMUser}
    when: {/spec/disable_secret_creation: [null, false]}
    unless: *legacy
    makes: {kind: Secret, name: "vmuser-{name}"}
  - <<: *user
    unless: *usual
    makes: {kind: Secret, name: "{name}"}
