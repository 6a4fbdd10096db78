version: 1
references:
  - &services
    policy: monitor-selector
    source: &operator "Read: prometheus-operator, pkg/prometheus/promcfg.go (v0.93.0), and its API reference."
    from: {group: monitoring.coreos.com, kind: ServiceMonitor}
    to: {kind: Service, selector: /spec/selector, namespaces: /spec/namespaceSelector}
    port:
      policy: monitor-port
      each: /spec/endpoints/*
      at: /port
      layer: service
      takes: name
      or: [{at: /targetPort, layer: declared}]
      pattern: true
      scheme: /scheme
      path: /path
    # The Prometheus in sight may not be the one that scrapes, so a class that it lacks is no fault.
    definition: &class
      at: /spec/scrapeClass
      noun: scrape class
      group: monitoring.coreos.com
      kind: [Prometheus, PrometheusAgent]
      list: /spec/scrapeClasses
      defaultWhen: {/default: [true]}
      silent: true
    stakes: scrape
    speaks: metrics
    verb: scrapes
    exclusive: true
    absent: warn
  - &pods
    policy: monitor-selector
    source: *operator
    from: {group: monitoring.coreos.com, kind: PodMonitor}
    to: {kind: Pod, selector: /spec/selector, namespaces: /spec/namespaceSelector}
    port:
      policy: monitor-port
      each: /spec/podMetricsEndpoints/*
      at: /port
      layer: declared
      takes: name
      or: [{at: /targetPort, layer: declared}, {at: /portNumber, layer: declared, takes: number}]
      pattern: true
      scheme: /scheme
      path: /path
    definition: *class
    stakes: scrape
    speaks: metrics
    verb: scrapes
    exclusive: true
    absent: warn
  - <<: *services
    source: "Read: VictoriaMetrics operator, api/operator/v1beta1/vmservicescrape_types.go (00ab9d57)."
    from: {group: operator.victoriametrics.com, kind: VMServiceScrape}
    definition: null
  - <<: *pods
    source: "Read: VictoriaMetrics operator, api/operator/v1beta1/vmpodscrape_types.go (61861347)."
    from: {group: operator.victoriametrics.com, kind: VMPodScrape}
    definition: null

  # A Prometheus that selects no monitor has no fault. A monitor that none selects has one.
  - &server
    policy: monitor-selector
    source: *operator
    from: {group: monitoring.coreos.com, kind: [Prometheus, PrometheusAgent]}
    to: {kind: ServiceMonitor, selector: /spec/serviceMonitorSelector, namespaceSelector: /spec/serviceMonitorNamespaceSelector}
    stakes: privilege
    verb: reads
    silent: true
  - <<: *server
    to: {kind: PodMonitor, selector: /spec/podMonitorSelector, namespaceSelector: /spec/podMonitorNamespaceSelector}

  - &annotation
    policy: monitor-port
    source: The annotations that the usual scrape jobs read, which put the number after a pod's address.
    from: {trait: template}
    each: /metadata/annotations
    when: {/prometheus.io~1scrape: ["true"]}
    to: {own: true}
    port: {at: /prometheus.io~1port, layer: container, takes: digits, scheme: /prometheus.io~1scheme, path: /prometheus.io~1path}
    stakes: scrape
    speaks: metrics
  - <<: *annotation
    from: {group: "", kind: Service}
    caveat: a job that scrapes Services, and not their endpoints, needs the Service's own number
