version: 1
subject: scrapes
id: monitor-port
summary: A monitor or a scrape annotation names a port that its targets lack.
mode: mend
symptom: Prometheus drops every target, and shows no error
messages:
  - "0 / 0 up"
  - "No active targets in this scrape pool"
  - "/metrics … connect: connection refused"
explanation: |
  Covers ServiceMonitors, PodMonitors, their VictoriaMetrics forms, and `prometheus.io/port`.
  A ServiceMonitor's `port` is the name of a Service port, never a number or a container's port;
  its `targetPort` is a container's.

  Mends a mix-up of the two. Otherwise it picks the port behind which metrics
  are served or annotated, or one named for metrics. If that Service port has no name, it gets the
  one that the monitor asks for. Using the application's web port is unsafe, and is offered only
  if the monitor asks for a web port or a path of its own, or the pods' settings mention metrics.

  Only warns when the exporter seems to be off, when the remaining port is scraped
  already or speaks another protocol, and when two ports fit equally well.

  For a PodMonitor's port whose listener has moved, or is bound to localhost, see
  `service-target-port`.
