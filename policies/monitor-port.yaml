version: 1
id: monitor-port
summary: A monitor or a scrape annotation names a port that its targets lack.
mode: mend
symptom: Prometheus drops every target, and shows no error
messages:
  - "0 / 0 up"
  - "No active targets in this scrape pool"
  - "/metrics … connect: connection refused"
explanation: |
  Covers ServiceMonitors, PodMonitors, their VictoriaMetrics kin, and `prometheus.io/port`.
  A ServiceMonitor's `port` is the name of a Service port, never a number or a container's port;
  its `targetPort` is a container's.

  Mends a name or number from the wrong layer. Otherwise it picks the port behind which metrics
  are served or annotated, or one named for metrics. If that Service port has no name, it gets the
  one that the monitor asks for. The application's web port is an unsafe repair, and is offered only
  if the monitor asks for a web port or a path of its own, or the pods' settings mention metrics.

  Holds back with a warning when the exporter seems to be off, when the remaining port is scraped
  already or speaks another protocol, and when two ports fit equally well.

  A PodMonitor's port whose listener has moved, or is bound to localhost, is treated as `service-
  target-port` treats a Service's.
