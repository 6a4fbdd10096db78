version: 1
subject: probes
id: probe-path
summary: A probe lacks the path prefix that a setting gives its server.
mode: mend
symptom: the pod never gets ready, or restarts
messages:
  - "HTTP probe failed with statuscode: 404"
explanation: |
  With `--web.route-prefix=/prom`, Prometheus answers `/prom/-/ready` and no longer `/-/ready`. The
  prefix comes from a known product's setting, and holds for one port: Spring Boot's management port has none.
  The repair is safe if the container is shown to run that product, and it has the path.
