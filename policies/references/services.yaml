version: 1
references:
  - policy: service-selector
    source: The Kubernetes API reference.
    from: {group: "", kind: Service}
    when: {/spec/type: [null, ClusterIP, NodePort, LoadBalancer]}
    to: {kind: Pod, labels: /spec/selector}
    port:
      policy: service-target-port
      stakes: traffic
      each: /spec/ports/*
      at: /targetPort
      layer: container
      protocol: /protocol
      exclusive: true
      ownName: /name
      ownNumber: /port
    stakes: privilege
    verb: targets

  - &address
    policy: service-address
    source: >-
      The Kubernetes page on DNS for Services and pods. Read: fsspec, fsspec/registry.py (0010739a);
      sercand/kuberesolver, builder.go (00ff8c87); nginx, ngx_http_upstream_add.
    from: {trait: container}
    each: [/env/*/value, /command/*, /args/*]
    to:
      kind: Service
      name:
        at: ""
        syntax: addresses
        # The first is gRPC's resolver, which calls the pods on the written port. The others name a bucket or the like.
        skipSchemes: [kubernetes, s3, s3a, gs, gcs, az, abfs, adl, oss, file]
        definedBy: [upstream]
    port: {at: "", layer: service, takes: number}
    stakes: traffic
    verb: calls
  - <<: *address
    from: {group: "", kind: ConfigMap}
    each: /data/*
