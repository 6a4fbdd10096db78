version: 1
provides:
  # Istio.
  - source: "Read: Istio, pilot/pkg/serviceregistry/serviceentry/conversion.go (86c9f01f)."
    from: {group: networking.istio.io, kind: ServiceEntry}
    each: /spec/hosts/*
    makes: {kind: Service, name: "{}"}
  - source: "Read: Istio, pilot/pkg/serviceregistry/kube/controller/namespacecontroller.go, pilot/pkg/features/experimental.go and the chart istio-discovery (86c9f01f)."
    from: {group: apps, kind: Deployment}
    when: {/metadata/labels/app: [istiod]}
    makes: {kind: ConfigMap, name: istio-ca-root-cert, namespace: "*"}
  - &istio-gateway
    source: "Read: Istio, pilot/pkg/config/kube/gatewaycommon/ (86c9f01f)."
    from: {group: gateway.networking.k8s.io, kind: Gateway}
    when: {/spec/gatewayClassName: [istio]}
    makes: {kind: [Service, Deployment, ServiceAccount], name: "{name}-istio"}
  - <<: *istio-gateway
    when: {/spec/gatewayClassName: [istio-waypoint]}
    makes: {kind: [Service, Deployment, ServiceAccount], name: "{name}"}

  # Flagger. Where one of its three Services is rendered too, it replaces the ports and the selector.
  - &flagger
    source: "Read: Flagger, pkg/apis/flagger/v1beta1/canary.go, pkg/router/kubernetes_default.go and factory.go, and pkg/canary/ (15bd6ad5)."
    from: {group: flagger.app, kind: Canary}
    unless: {/spec/targetRef/kind: [Service]}
    makes: {kind: Service, name: [/spec/service/name, /spec/targetRef/name], overwrites: true}
  - <<: *flagger
    makes: {kind: Service, name: ["{/spec/service/name}-primary", "{/spec/targetRef/name}-primary"], overwrites: true}
  - <<: *flagger
    makes: {kind: Service, name: ["{/spec/service/name}-canary", "{/spec/targetRef/name}-canary"], overwrites: true}
  - <<: *flagger
    makes: {kind: /spec/targetRef/kind, name: "{/spec/targetRef/name}-primary"}
  - <<: *flagger
    when: {/spec/targetRef/kind: [Service]}
    unless: {/spec/targetRef/apiVersion: [serving.knative.dev/*]}
    makes: {kind: Service, names: ["{/spec/targetRef/name}-primary", "{/spec/targetRef/name}-canary"], overwrites: true}

  # Knative Serving, under its default template for tags.
  - &knative
    source: "Read: Knative Serving, pkg/reconciler/route/resources/service.go, domains/domains.go and its network defaults (98e5ef90)."
    from: {group: serving.knative.dev, kind: [Service, Route]}
    makes: {kind: Service, name: "{name}"}
  - <<: *knative
    each: /spec/traffic/*
    makes: {kind: Service, name: "{/tag}-{name}"}
