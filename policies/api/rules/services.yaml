# Services, Ingresses and NetworkPolicies. docs/development.md gives the keys of a row.
# The names of a Service's ports are the port-name policy's.
version: 1
rules:
  - of: [core.v1.Service, networking.v1.Ingress, networking.v1.IngressClass]
    source: the validation of each spec, which an empty one fails
    rows:
      - {requires: [spec]}
  - of: [core.v1.ServiceSpec]
    source: &core k8s.io/kubernetes/pkg/apis/core/validation
    rows:
      - {requires: [ports], unless: {/type: [ExternalName], /clusterIP: [None], /clusterIPs/*: [None]}}
      - {field: /selector, keys: label-key}
      - {field: /selector/*, is: label-value}
      - {hasNoUseFor: [externalTrafficPolicy], when: &inside {/type: [ClusterIP, null]}, unless: {/externalIPs: ["*"]}}
      - {field: /ports/*, hasNoUseFor: [nodePort], when: *inside}
      - {hasNoUseFor: [allocateLoadBalancerNodePorts, loadBalancerClass], when: &unbalanced {/type: [ClusterIP, NodePort, ExternalName, null]}, evenEmpty: true}
      - {hasNoUseFor: [healthCheckNodePort], when: *unbalanced}
      # Whoever wrote these meant to keep others out, so they are never dropped.
      - {forbids: [loadBalancerSourceRanges], when: *unbalanced}
      - {forbids: [healthCheckNodePort], when: {/externalTrafficPolicy: [Cluster, null]}}
      - {forbids: [clusterIP], when: {/type: [NodePort, LoadBalancer], /clusterIP: [None]}, says: may not be None in a NodePort or LoadBalancer Service}
      - {forbids: [clusterIP, ipFamilies, ipFamilyPolicy], when: &external {/type: [ExternalName]}}
      - {field: /clusterIP, oneOf: [None], except: "^[0-9a-fA-F]*[.:][0-9a-fA-F.:]*$", says: must be None or an IP address}
      - {requires: [externalName], when: *external}
      - {field: /externalName, is: dns-subdomain, except: '^[-.a-z0-9]+\.$', when: *external}
      - {field: /externalIPs/*, is: ip, evenEmpty: true}
      - {field: /loadBalancerSourceRanges/*, is: cidr, except: ^ | $, evenEmpty: true}
      - {field: /loadBalancerClass, is: label-key, evenEmpty: true}
      - {field: /ipFamilies/*, oneOf: [IPv4, IPv6], evenEmpty: true}
      - {field: /ipFamilies, unique: /*}
      - {field: /sessionAffinityConfig/clientIP/timeoutSeconds, between: [1, 86400], evenEmpty: true, when: {/sessionAffinity: [ClientIP]}}
      - {field: /trafficDistribution, oneOf: [PreferClose, PreferSameZone, PreferSameNode], evenEmpty: true}
  - of: [core.v1.ServicePort]
    source: *core
    rows:
      - {field: [/port, /targetPort, /nodePort], between: &ports [1, 65535]}
      - {field: /targetPort, is: port-name}
      - {field: /appProtocol, is: label-key, evenEmpty: true}
  - of: [core.v1.EndpointSubset]
    source: *core
    rows:
      - {atLeastOne: [/addresses, /notReadyAddresses]}
      - {field: /addresses/*/ip, is: ip}
      - {field: /ports/*/port, between: *ports}
      - {field: /ports/*/name, is: dns-label}

  - of: [networking.v1.IngressSpec]
    source: &networking k8s.io/kubernetes/pkg/apis/networking/validation
    rows:
      - {atLeastOne: [/rules, /defaultBackend]}
      - {field: /ingressClassName, is: dns-subdomain, evenEmpty: true}
      - {field: /tls/*/hosts/*, is: host, evenEmpty: true}
      - {field: /tls/*/secretName, is: dns-subdomain}
  - of: [networking.v1.Ingress]
    source: *networking
    rows:
      - field: /metadata/annotations/kubernetes.io~1ingress.class
        among: /spec/ingressClassName
        when: {/spec/ingressClassName: ["*"]}
        evenEmpty: true
        says: must equal "ingressClassName" when both are set
  - of: [networking.v1.IngressRule]
    source: *networking
    rows:
      - {field: /host, is: host}
      - {field: /host, is: no-ip}
  - of: [networking.v1.HTTPIngressPath]
    source: *networking
    rows:
      - {requires: [path], when: &literal {/pathType: [Exact, Prefix]}}
      - {field: /path, is: absolute-path}
      - {field: /path, avoids: '//|/\.\.?(/|$)|%2[fF]', when: *literal, unless: {/path: [/]}, says: "may not hold //, /./, /../ or %2f"}
  - of: [networking.v1.IngressBackend]
    source: *networking
    rows:
      - {atLeastOne: [/service, /resource]}
      - {atMostOne: [service, resource]}
      - {field: /resource, requires: [kind, name]}
  - of: [networking.v1.IngressServiceBackend]
    source: *networking
    rows:
      - {field: /name, is: dns-label}
      - {field: /name, is: letter-first, liftedIn: "1.36"}
      - {requires: [port]}
  - of: [networking.v1.ServiceBackendPort]
    source: *networking
    rows:
      - {atLeastOne: [/name, /number]}
      - {atMostOne: [name, number]}
      - {field: /name, is: port-name}
      - {field: /number, between: *ports}
  - of: [networking.v1.IngressClassSpec]
    source: *networking
    rows:
      - {requires: [controller]}
      - field: /controller
        matches: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?/[-A-Za-z0-9/._~%!$&'()*+,;=:]+$
        says: must be a domain and a path, such as example.com/ingress

  - of: [networking.v1.NetworkPolicySpec]
    source: *networking
    rows:
      - {field: /policyTypes/*, oneOf: [Ingress, Egress], evenEmpty: true}
      - {field: /policyTypes, longest: 2}
  - of: [networking.v1.NetworkPolicyPort]
    source: *networking
    rows:
      - {field: [/port, /endPort], between: *ports, evenEmpty: true}
      - {field: /port, is: port-name, evenEmpty: true}
      - {forbids: [endPort], when: {/port: [null]}}
      - {ordered: [port, endPort]}
  - of: [networking.v1.NetworkPolicyPeer]
    source: *networking
    rows:
      - {atLeastOne: [/podSelector, /namespaceSelector, /ipBlock]}
      - {forbids: [podSelector, namespaceSelector], when: {/ipBlock: ["*"]}}
  - of: [networking.v1.IPBlock]
    source: *networking
    rows:
      - {field: [/cidr, /except/*], is: cidr, evenEmpty: true}
