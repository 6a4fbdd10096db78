version: 1
subject: scrapes
id: monitor-selector
summary: A ServiceMonitor or PodMonitor selects nothing that it could scrape.
mode: mend
symptom: Prometheus finds no target, and shows no error
messages:
  - "No targets found"
  - "0 / 0 up"
  - "No active targets in this scrape pool"
explanation: |
  Mends `matchLabels`, or the `namespaceSelector`, to pick the Service or pods that have the
  monitor's port and are not scraped yet. The evidence is its `serverName`, the same labels on
  the wrong object or in another namespace, the monitor's own name, or labels that nearly match. The
  last two are safe only if the selector names the release, and no label is merely dropped.

  A monitor for a component that is off gets a warning. One that plainly looks elsewhere, such as
  the kubelet's, is not reported. With `--complete`, a monitor that no Prometheus selects is an error.

  A ServiceMonitor with the labels of pods that have no Service gets a warning.
