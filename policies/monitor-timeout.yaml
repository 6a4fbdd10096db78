version: 1
subject: scrapes
id: monitor-timeout
summary: A scrape's timeout is longer than its interval.
mode: mend
symptom: none of the monitor's targets appear
messages:
  - "scrapeTimeout … greater than scrapeInterval"
  - "scrape timeout greater than scrape interval"
explanation: |
  prometheus-operator drops such a ServiceMonitor, PodMonitor, Probe or ScrapeConfig whole. The repair
  shortens the timeout to the interval. An endpoint with no interval has that of the Prometheus which
  selects it, if one is in sight; that repair is unsafe, as another may select it too.
