version: 1
products:
  - name: istio-sidecar
    source: >-
      Read: the ports that Istio uses, in https://istio.io/v1.13/zh/docs/ops/deployment/requirements,
      and the port's name in public manifests of injected pods.
    injects: {names: [http-envoy-prom], range: [15000, 15090]}

  - name: linkerd-sidecar
    source: "Read: the proxy's template in Linkerd's charts, and the numbers in public manifests of injected pods."
    injects: {names: [linkerd-proxy, linkerd-admin], numbers: [4143, 4191]}

  - name: consul-sidecar
    source: "Read: connectInject.metrics.defaultPrometheusScrapePort, in public copies of the Consul chart's values."
    injects: {numbers: [20200]}

  - name: envoy-sidecar
    source: "Read: public PodMonitors that scrape /stats/prometheus on this name. It is a convention, and no product's default."
    injects: {names: [envoy-metrics]}
