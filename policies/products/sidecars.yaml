version: 1
products:
  - name: istio-sidecar
    source: >-
      Read: istio/istio, manifests/charts/istio-control/istio-discovery/files/injection-template.yaml
      and pilot/pkg/model/listener.go (86c9f01), for the name, 15090 and 15008. The range is wider than
      the ports in use, as it only silences findings.
    injects: {names: [http-envoy-prom], range: [15000, 15090]}

  - name: linkerd-sidecar
    source: >-
      Read: linkerd/linkerd2, charts/partials/templates/_proxy.tpl and
      charts/linkerd-control-plane/values.yaml (b24cd40).
    injects: {names: [linkerd-proxy, linkerd-admin], numbers: [4143, 4191]}

  - name: consul-sidecar
    source: >-
      Read: hashicorp/consul-k8s, defaultPrometheusScrapePort in charts/consul/values.yaml (a507b1d).
    injects: {numbers: [20200]}

  - name: envoy-sidecar
    source: >-
      The name that public PodMonitors scrape; it is no product's default.
    confirmed: false
    injects: {names: [envoy-metrics]}
