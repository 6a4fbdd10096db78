version: 1
subject: scrapes
id: monitor-path
summary: A scrape lacks the path prefix that a setting gives its server.
mode: mend
symptom: the target is down
messages:
  - "server returned HTTP status 404 Not Found"
explanation: |
  As `probe-path`, for a monitor's endpoint. It also reads the `routePrefix` of a Prometheus or
  Alertmanager. All scraped pods must have the same prefix. An endpoint that relabels
  `__metrics_path__` is left alone.
