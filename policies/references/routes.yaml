version: 1
references:
  - policy: route-backend
    source: &ingress >-
      The Kubernetes API reference. Read: ingress-nginx, internal/ingress/controller/controller.go,
      which also matches a backend's port against the Service's targetPort, template/template.go, and
      ingressclass/ingressclass.go (30400ed8).
    from: &ingresses {group: [networking.k8s.io, extensions], kind: Ingress}
    each: [/spec/defaultBackend/service, /spec/rules/*/http/paths/*/backend/service]
    to: {kind: Service, name: /name}
    port:
      at: /port/name
      layer: service
      takes: name
      or:
        - {at: /port/number, layer: service, takes: number}
        - {at: /port/number, layer: targetPort, takes: number, when: &nginx {^/spec/ingressClassName: [nginx]}}
        - {at: /port/number, layer: targetPort, takes: number, when: &old {^/metadata/annotations/kubernetes.io~1ingress.class: [nginx]}}
        - {at: /port/number, layer: targetPort, takes: number, whenIngressClass: &class {/spec/controller: ["k8s.io/*ingress-nginx*"]}}
      required: true
    # With this port, the AWS load balancer controller reads the name as an action's.
    unless: {/port/name: [use-annotation]}
    stakes: traffic
    speaks: http
    verb: routes to
    exclusive: true
    kustomize: true
    plainText: &unannotated
      - when:
          ^/metadata/annotations/nginx.ingress.kubernetes.io~1backend-protocol: [null]
          ^/metadata/annotations/nginx.ingress.kubernetes.io~1ssl-passthrough: ["true"]
        cure: &https {^/metadata/annotations/nginx.ingress.kubernetes.io~1backend-protocol: HTTPS}
        caveat: passthrough works as it is, if the controller runs with --enable-ssl-passthrough
      # Only ingress-nginx reads this annotation, whatever its class is called.
      - when: {^/metadata/annotations/nginx.ingress.kubernetes.io~1backend-protocol: [GRPC, grpc]}
        cure: &grpcs {^/metadata/annotations/nginx.ingress.kubernetes.io~1backend-protocol: GRPCS}
      - when: &byClass
          <<: [*nginx, &plain {^/metadata/annotations/nginx.ingress.kubernetes.io~1backend-protocol: [null, HTTP], ^/metadata/annotations/nginx.org~1ssl-services: [null]}]
        backend: grpc
        cure: *grpcs
      - {when: *byClass, cure: *https}
      - when: &byAnnotation {<<: [*old, *plain]}
        backend: grpc
        cure: *grpcs
      - {when: *byAnnotation, cure: *https}
  - policy: route-backend
    source: *ingress
    from: *ingresses
    each: [/spec/backend, /spec/rules/*/http/paths/*/backend]
    unless: {/servicePort: [use-annotation]}
    to: {kind: Service, name: /serviceName}
    port:
      at: /servicePort
      layer: service
      or:
        - {at: /servicePort, layer: targetPort, takes: number, when: *nginx}
        - {at: /servicePort, layer: targetPort, takes: number, when: *old}
        - {at: /servicePort, layer: targetPort, takes: number, whenIngressClass: *class}
      required: true
    stakes: traffic
    speaks: http
    verb: routes to
    exclusive: true
    kustomize: true
    plainText: *unannotated
  - policy: route-tls
    source: The Kubernetes API reference.
    from: *ingresses
    each: /spec/tls/*
    to: {kind: Secret, name: /secretName, holds: keyPair}
    stakes: credentials
    verb: serves
    kustomize: true

  - &backend
    policy: route-backend
    source: The Gateway API reference.
    from: {group: gateway.networking.k8s.io, kind: HTTPRoute}
    each: /spec/rules/*/backendRefs/*
    when: {/group: [null, core], /kind: [null, Service]}
    to: {kind: Service, name: /name, namespace: /namespace}
    port: {at: /port, layer: service, takes: number, required: true}
    stakes: traffic
    speaks: http
    verb: routes to
    exclusive: true
    needsGrant: true
  - <<: *backend
    from: {group: gateway.networking.k8s.io, kind: GRPCRoute}
    speaks: grpc
  - <<: *backend
    from: {group: gateway.networking.k8s.io, kind: [TLSRoute, TCPRoute]}
    speaks: null
  - policy: route-parent
    source: &gateway "Read: Gateway API, apis/v1/shared_types.go (01f46476) and object_reference_types.go (2cc5c8df)."
    from: {group: gateway.networking.k8s.io, kind: [HTTPRoute, GRPCRoute, TLSRoute, TCPRoute, UDPRoute]}
    each: /spec/parentRefs/*
    when: {/group: [null, gateway.networking.k8s.io], /kind: [null, Gateway]}
    to: {kind: Gateway, group: gateway.networking.k8s.io, name: /name, namespace: /namespace}
    member: {at: /sectionName, of: /spec/listeners/*/name, noun: listener}
    stakes: traffic
    verb: attaches to
  - policy: route-tls
    source: *gateway
    from: {group: gateway.networking.k8s.io, kind: Gateway}
    each: /spec/listeners/*/tls/certificateRefs/*
    when: {/group: [null, core], /kind: [null, Secret]}
    to: {kind: Secret, name: /name, namespace: /namespace, holds: keyPair}
    stakes: credentials
    verb: serves
    needsGrant: true

  # A Route's port is one of the endpoints': the Service port's name, or the pod's number.
  # The router compares them as text, so the number may stand in quotes.
  - policy: route-backend
    source: &openshift "Read: openshift/api, route/v1/types.go (1456ef82); openshift/router, pkg/router/template/template_helper.go (015e0386)."
    from: &routes {group: route.openshift.io, kind: Route}
    each: /spec
    to: {kind: Service, name: /to/name}
    port:
      at: /port/targetPort
      layer: service
      takes: name
      or:
        - {at: /port/targetPort, layer: container, takes: number}
        - {at: /port/targetPort, layer: container, takes: digits}
    stakes: traffic
    speaks: http
    verb: routes to
    exclusive: true
    plainText: [{when: {/tls/termination: [null, edge]}}]
  - policy: route-backend
    source: *openshift
    from: *routes
    each: /spec/alternateBackends/*
    to: {kind: Service, name: /name}
    stakes: traffic
    verb: routes to
    exclusive: true

  - &traefik
    policy: route-backend
    source: &crd "Read: Traefik, pkg/provider/kubernetes/crd/kubernetes_http.go (00fdfa51) and traefikio/v1alpha1/ingressroutetcp.go (02707a1b)."
    from: {group: &traefiks [traefik.io, traefik.containo.us], kind: IngressRoute}
    each: /spec/routes/*/services/*
    when: {/kind: [null, Service]}
    unless: {/name: ["*@*"]}
    to: {kind: Service, name: /name, namespace: /namespace}
    port: {at: /port, layer: service}
    stakes: traffic
    speaks: http
    verb: routes to
    exclusive: true
    plainText:
      - {when: {/scheme: [http, h2c]}, cure: {/scheme: https}}
      - {when: {/scheme: [null]}, unlessPort: [{/port: [443]}, {/name: ["https*"]}], cure: {/scheme: https}}
  - <<: *traefik
    from: {group: *traefiks, kind: IngressRouteTCP}
    speaks: null
    plainText: []
  - policy: route-tls
    source: *crd
    from: {group: *traefiks, kind: [IngressRoute, IngressRouteTCP]}
    to: {kind: Secret, name: /spec/tls/secretName, holds: keyPair}
    stakes: credentials
    verb: serves
