# prometheus-operator.
- about: a Prometheus with its own Service
  maker: {apiVersion: monitoring.coreos.com/v1, kind: Prometheus, spec: {serviceName: mine}}
  makes: [StatefulSet prometheus-shop, StatefulSet prometheus-shop-shard-1, Secret prometheus-shop]
  not: [Service prometheus-operated, Service mine, StatefulSet shop]
- about: a Prometheus
  maker: {apiVersion: monitoring.coreos.com/v1, kind: Prometheus}
  besides: a Prometheus with its own Service
  makes: [Service prometheus-operated]
  not: [Service prometheus-shop, Service other/prometheus-operated]
- about: a PrometheusAgent
  maker: {apiVersion: monitoring.coreos.com/v1alpha1, kind: PrometheusAgent}
  makes: [StatefulSet prom-agent-shop, StatefulSet prom-agent-shop-shard-2, Secret prom-agent-shop, Service prometheus-agent-operated]
  not: [Service prometheus-operated, DaemonSet prom-agent-shop]
- about: a PrometheusAgent on every node
  maker: {apiVersion: monitoring.coreos.com/v1alpha1, kind: PrometheusAgent, spec: {mode: DaemonSet}}
  makes: [DaemonSet prom-agent-shop, Secret prom-agent-shop]
  not: [StatefulSet prom-agent-shop]
- about: an Alertmanager
  maker: {apiVersion: monitoring.coreos.com/v1, kind: Alertmanager}
  makes: [StatefulSet alertmanager-shop, Service alertmanager-operated, Secret alertmanager-shop-generated]
  not: [Secret alertmanager-shop]
- about: a ThanosRuler
  maker: {apiVersion: monitoring.coreos.com/v1, kind: ThanosRuler}
  makes: [StatefulSet thanos-ruler-shop, Service thanos-ruler-operated]
  not: [Service thanos-ruler-shop]

# OpenTelemetry.
- about: a collector as a sidecar
  maker: {apiVersion: opentelemetry.io/v1beta1, kind: OpenTelemetryCollector, spec: {mode: sidecar}}
  makes: [ServiceAccount shop-collector]
  not: [Service shop-collector, Deployment shop-collector]
- about: a collector
  maker: {apiVersion: opentelemetry.io/v1beta1, kind: OpenTelemetryCollector}
  makes: [Deployment shop-collector, ServiceAccount shop-collector,
    Service shop-collector, Service shop-collector-headless, Service shop-collector-monitoring, Service shop-collector-extension]
  not: [StatefulSet shop-collector, Service shop, Service shop-targetallocator]
- about: a collector on every node, with its own account
  maker: {apiVersion: opentelemetry.io/v1beta1, kind: OpenTelemetryCollector, spec: {mode: daemonset, serviceAccount: mine}}
  makes: [DaemonSet shop-collector, Service shop-collector, Service shop-collector-headless, Service shop-collector-monitoring, Service shop-collector-extension]
  not: [Deployment shop-collector, ServiceAccount shop-collector]
- about: a collector with a target allocator
  maker: {apiVersion: opentelemetry.io/v1beta1, kind: OpenTelemetryCollector, spec: {mode: statefulset, targetAllocator: {enabled: true}}}
  makes: [StatefulSet shop-collector, ServiceAccount shop-collector,
    Service shop-collector, Service shop-collector-headless, Service shop-collector-monitoring, Service shop-collector-extension,
    Service shop-targetallocator, Deployment shop-targetallocator, ServiceAccount shop-targetallocator]
  not: [Deployment shop-collector]
- about: a collector whose mode is substituted later
  maker: {apiVersion: opentelemetry.io/v1beta1, kind: OpenTelemetryCollector, spec: {mode: "${MODE}"}}
  besides: a collector
  makes: [StatefulSet shop-collector, DaemonSet shop-collector]
  not: [Deployment shop]

# Grafana.
- about: a Grafana
  maker: {apiVersion: grafana.integreatly.org/v1beta1, kind: Grafana}
  makes: [Service shop-service, Service shop-alerting, Deployment shop-deployment, ServiceAccount shop-sa, ConfigMap shop-ini, ConfigMap shop-plugins, Secret shop-admin-credentials]
  not: [Service shop, PersistentVolumeClaim shop-pvc]
- about: a Grafana with a claim and no admin
  maker: {apiVersion: grafana.integreatly.org/v1beta1, kind: Grafana, spec: {persistentVolumeClaim: {spec: {}}, disableDefaultAdminSecret: true}}
  makes: [Service shop-service, Service shop-alerting, Deployment shop-deployment, ServiceAccount shop-sa, ConfigMap shop-ini, ConfigMap shop-plugins, PersistentVolumeClaim shop-pvc]
  not: [Secret shop-admin-credentials]
- about: an external Grafana
  maker: {apiVersion: grafana.integreatly.org/v1beta1, kind: Grafana, spec: {external: {url: "https://grafana.example.test"}}}
  not: [Service shop-service, Secret shop-admin-credentials]

# Jaeger.
- about: a Jaeger in one pod
  maker: {apiVersion: jaegertracing.io/v1, kind: Jaeger}
  makes: [Service shop-collector, Service shop-collector-headless, Service shop-query, Service shop-agent, Deployment shop, ServiceAccount shop]
  not: [Service shop, Deployment shop-collector]
- about: a streaming Jaeger
  maker: {apiVersion: jaegertracing.io/v1, kind: Jaeger, spec: {strategy: streaming}}
  besides: a Jaeger in one pod
  makes: [Deployment shop-collector, Deployment shop-query, Deployment shop-ingester]
  not: [Service shop-ingester]
