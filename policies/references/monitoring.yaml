version: 1
provides:
  # prometheus-operator. With spec.serviceName, the user supplies the Service.
  - &prometheus
    source: "Read: prometheus-operator, pkg/prometheus/common.go and server/ (0.93.0, 6adcebc5)."
    from: {group: monitoring.coreos.com, kind: Prometheus}
    makes: {kind: StatefulSet, names: ["prometheus-{name}", "prometheus-{name}-shard-#"]}
  - <<: *prometheus
    when: &no-own-service {/spec/serviceName: [null]}
    makes: {kind: Service, name: prometheus-operated}
  - <<: *prometheus
    makes: {kind: Secret, name: "prometheus-{name}"}
  - &agent
    source: "Read: prometheus-operator, pkg/prometheus/common.go and agent/ (0.93.0, 6adcebc5)."
    from: {group: monitoring.coreos.com, kind: PrometheusAgent}
    makes: {kind: Secret, name: "prom-agent-{name}"}
  - <<: *agent
    when: {/spec/mode: [null, StatefulSet]}
    makes: {kind: StatefulSet, names: ["prom-agent-{name}", "prom-agent-{name}-shard-#"]}
  - <<: *agent
    when: {/spec/mode: [DaemonSet]}
    makes: {kind: DaemonSet, name: "prom-agent-{name}"}
  - <<: *agent
    when: {/spec/mode: [null, StatefulSet], /spec/serviceName: [null]}
    makes: {kind: Service, name: prometheus-agent-operated}
  - &alertmanager
    source: "Read: prometheus-operator, pkg/alertmanager/statefulset.go and operator.go (0.93.0, 6adcebc5)."
    from: {group: monitoring.coreos.com, kind: Alertmanager}
    makes: {kind: StatefulSet, name: "alertmanager-{name}"}
  - <<: *alertmanager
    when: *no-own-service
    makes: {kind: Service, name: alertmanager-operated}
  - <<: *alertmanager
    makes: {kind: Secret, name: "alertmanager-{name}-generated"}
  - &ruler
    source: "Read: prometheus-operator, pkg/thanos/statefulset.go and operator.go (0.93.0, 6adcebc5)."
    from: {group: monitoring.coreos.com, kind: ThanosRuler}
    makes: {kind: StatefulSet, name: "thanos-ruler-{name}"}
  - <<: *ruler
    when: *no-own-service
    makes: {kind: Service, name: thanos-ruler-operated}

  # OpenTelemetry operator. A sidecar gets neither a workload nor a Service.
  - &collector
    source: "Read: OpenTelemetry operator, internal/naming/main.go, internal/manifests/collector/ and targetallocator/ (be894441)."
    from: {group: opentelemetry.io, kind: OpenTelemetryCollector}
    when: {/spec/mode: [null, deployment, statefulset, daemonset]}
    makes:
      kind: Service
      names: ["{name}-collector", "{name}-collector-headless", "{name}-collector-monitoring", "{name}-collector-extension"]
  - <<: *collector
    when: {/spec/mode: [null, deployment]}
    makes: {kind: Deployment, name: "{name}-collector"}
  - <<: *collector
    when: {/spec/mode: [statefulset]}
    makes: {kind: StatefulSet, name: "{name}-collector"}
  - <<: *collector
    when: {/spec/mode: [daemonset]}
    makes: {kind: DaemonSet, name: "{name}-collector"}
  - <<: *collector
    when: {/spec/serviceAccount: [null]}
    makes: {kind: ServiceAccount, name: "{name}-collector"}
  - <<: *collector
    when: {/spec/targetAllocator/enabled: [true]}
    makes: {kind: [Service, Deployment], name: "{name}-targetallocator"}
  - <<: *collector
    when: {/spec/targetAllocator/enabled: [true], /spec/targetAllocator/serviceAccount: [null]}
    makes: {kind: ServiceAccount, name: "{name}-targetallocator"}

  # Grafana operator, version 5. It makes nothing for an external Grafana.
  - &grafana
    source: "Read: Grafana operator, controllers/resources/resources.go, grafana_controller.go and reconcilers/grafana/ (60d3ebd2)."
    from: {group: grafana.integreatly.org, kind: Grafana}
    unless: {/spec/external: ["*"]}
    makes: {kind: Service, names: ["{name}-service", "{name}-alerting"]}
  - <<: *grafana
    makes: {kind: Deployment, name: "{name}-deployment"}
  - <<: *grafana
    makes: {kind: ServiceAccount, name: "{name}-sa"}
  - <<: *grafana
    makes: {kind: ConfigMap, names: ["{name}-ini", "{name}-plugins"]}
  - <<: *grafana
    when: {/spec/persistentVolumeClaim: ["*"]}
    makes: {kind: PersistentVolumeClaim, name: "{name}-pvc"}
  - <<: *grafana
    when: {/spec/disableDefaultAdminSecret: [null, false]}
    makes: {kind: Secret, name: "{name}-admin-credentials", keys: [GF_SECURITY_ADMIN_USER, GF_SECURITY_ADMIN_PASSWORD], moreKeys: true}

  # Jaeger operator. With a storage that is not distributed, it falls back to the strategy allInOne.
  - &jaeger
    source: "Read: Jaeger operator, pkg/service/, pkg/deployment/, pkg/account/main.go and pkg/strategy/controller.go (87d8ae04)."
    from: {group: jaegertracing.io, kind: Jaeger}
    makes: {kind: Service, names: ["{name}-collector", "{name}-collector-headless", "{name}-query", "{name}-agent"]}
  - <<: *jaeger
    makes: {kind: [Deployment, ServiceAccount], name: "{name}"}
  - <<: *jaeger
    when: {/spec/strategy: [production, Production, streaming, Streaming]}
    makes: {kind: Deployment, names: ["{name}-collector", "{name}-query"]}
  - <<: *jaeger
    when: {/spec/strategy: [streaming, Streaming]}
    makes: {kind: Deployment, name: "{name}-ingester"}
