version: 1
id: probe-path
summary: A probe lacks the path prefix that a setting gives its server.
mode: mend
symptom: the pod never gets ready, or restarts
messages:
  - "HTTP probe failed with statuscode: 404"
explanation: |
  With `--web.route-prefix=/prom`, Prometheus answers `/prom/-/ready` and no longer `/-/ready`. The
  prefix comes from the product's row, and holds for one port: Spring Boot's management port has none.
  The repair is safe if the row knows the path, and the container is shown to be that server.
