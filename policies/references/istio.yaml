version: 1
references:
  - &destination
    policy: route-backend
    source: &istio "Read: Istio, pilot/pkg/model/config.go, model/credentials/resource.go and networking/core/route/route.go (86c9f01f)."
    from: &services {group: networking.istio.io, kind: VirtualService}
    each: [/spec/http/*/route/*/destination, /spec/http/*/mirror, /spec/http/*/mirrors/*/destination]
    to: {kind: Service, name: {at: /host, syntax: serviceHost}}
    port: {at: /port/number, layer: service, takes: number}
    definition: {at: /subset, noun: subset, group: networking.istio.io, kind: DestinationRule, list: /spec/subsets, sameTarget: true}
    stakes: traffic
    speaks: http
    verb: routes to
  - <<: *destination
    each: [/spec/tcp/*/route/*/destination, /spec/tls/*/route/*/destination]
    speaks: null
  - policy: route-backend
    source: *istio
    from: &rules {group: networking.istio.io, kind: DestinationRule}
    each: /spec
    to: {kind: Service, name: {at: /host, syntax: serviceHost}}
    port: {each: /trafficPolicy/portLevelSettings/*, at: /port/number, layer: service, takes: number}
    stakes: traffic
    verb: configures
  # Istio adds the node's topology labels to a pod's.
  - policy: route-backend
    source: *istio
    from: *rules
    each: /spec/subsets/*
    to: {kind: Pod, labels: /labels, behind: ^/spec/host, unseenLabels: [topology.*]}
    stakes: traffic
    verb: has a subset of
    silent: true
  - policy: route-parent
    source: *istio
    from: *services
    each: /spec/gateways/*
    unless: {"": [mesh, "*.*"]}
    to: {kind: Gateway, group: networking.istio.io, name: {at: "", syntax: namespacedName}}
    stakes: traffic
    verb: attaches to
  - policy: route-parent
    source: *istio
    from: &gateways {group: networking.istio.io, kind: Gateway}
    to: {kind: Pod, labels: /spec/selector, anywhere: true}
    port: {each: /spec/servers/*, at: /port/number, layer: fronting, takes: number, silent: true}
    stakes: privilege
    verb: configures
    absent: usual
  # The Secret lies beside the gateway's pods, and may hold its key pair under other keys.
  - policy: route-tls
    source: *istio
    from: *gateways
    each: /spec/servers/*/tls
    unless: {/credentialName: ["*/*"]}
    to: {kind: Secret, name: /credentialName, anywhere: true, holds: keyPair}
    stakes: credentials
    verb: serves
