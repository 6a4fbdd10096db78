# cert-manager.
- about: a Certificate
  maker: {apiVersion: cert-manager.io/v1, kind: Certificate, spec: {secretName: tls}}
  makes: [Secret tls]
  not: [Secret shop, Secret other/tls]
- about: an Ingress with cert-manager.io/issuer
  maker: {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {annotations: {cert-manager.io/issuer: ca}}, spec: {tls: [{secretName: tls, hosts: [shop.example.test]}, {secretName: bare}]}}
  makes: [Secret tls]
  not: [Secret bare, Secret shop]
- about: an Ingress with cert-manager.io/cluster-issuer
  maker: {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {annotations: {cert-manager.io/cluster-issuer: ca}}, spec: {tls: [{secretName: tls, hosts: [shop.example.test]}, {secretName: bare}]}}
  makes: [Secret tls]
  not: [Secret bare, Secret shop]
- about: an Ingress with kubernetes.io/tls-acme
  maker: {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {annotations: {kubernetes.io/tls-acme: "true"}}, spec: {tls: [{secretName: tls, hosts: [shop.example.test]}, {secretName: bare}]}}
  makes: [Secret tls]
  not: [Secret bare, Secret shop]
- about: an Ingress that asks for no certificate
  maker: {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {annotations: {kubernetes.io/tls-acme: "false"}}, spec: {tls: [{secretName: tls, hosts: [shop.example.test]}, {secretName: bare}]}}
  not: [Secret tls]
- about: a Gateway with an issuer
  maker: {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {annotations: {cert-manager.io/issuer: ca}}, spec: {listeners: [{hostname: shop.example.test, tls: {certificateRefs: [{name: tls}]}}]}}
  makes: [Secret tls]
  not: [Secret shop]
- about: a ListenerSet with an issuer
  maker: {apiVersion: gateway.networking.k8s.io/v1, kind: ListenerSet, metadata: {annotations: {cert-manager.io/cluster-issuer: ca}}, spec: {listeners: [{hostname: shop.example.test, tls: {certificateRefs: [{name: tls}]}}]}}
  makes: [Secret tls]
  not: [Secret shop]
- about: a Gateway with no issuer
  maker: {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, spec: {listeners: [{hostname: shop.example.test, tls: {certificateRefs: [{name: tls}]}}]}}
  not: [Secret tls]
- about: a Gateway whose certificate is in another namespace
  maker: {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {annotations: {cert-manager.io/issuer: ca}}, spec: {listeners: [{hostname: shop.example.test, tls: {certificateRefs: [{name: tls, namespace: certs}]}}]}}
  makes: [Secret certs/tls]
  not: [Secret tls]

# trust-manager.
- about: a Bundle in ConfigMaps
  maker: {apiVersion: trust.cert-manager.io/v1alpha1, kind: Bundle, spec: {target: {configMap: {key: ca.crt}}}}
  makes: [ConfigMap */shop]
  not: [Secret shop]
- about: a Bundle in Secrets
  maker: {apiVersion: trust.cert-manager.io/v1alpha1, kind: Bundle, spec: {target: {secret: {key: ca.crt}}}}
  makes: [Secret */shop]
  not: [ConfigMap shop]

# OpenShift.
- about: a Service with the beta annotation for a certificate
  maker: {apiVersion: v1, kind: Service, metadata: {annotations: {service.beta.openshift.io/serving-cert-secret-name: tls}}}
  makes: [Secret tls]
  not: [Secret shop]
- about: a Service with the alpha annotation for a certificate
  maker: {apiVersion: v1, kind: Service, metadata: {annotations: {service.alpha.openshift.io/serving-cert-secret-name: tls}}}
  makes: [Secret tls]
  not: [Secret shop]
- about: a ConfigMap with service.beta.openshift.io/inject-cabundle
  maker: {apiVersion: v1, kind: ConfigMap, metadata: {annotations: {service.beta.openshift.io/inject-cabundle: "true"}}}
  writesInto: [ConfigMap shop]
  not: [ConfigMap shop]
- about: a ConfigMap with service.alpha.openshift.io/inject-cabundle
  maker: {apiVersion: v1, kind: ConfigMap, metadata: {annotations: {service.alpha.openshift.io/inject-cabundle: "true"}}}
  writesInto: [ConfigMap shop]
  not: [ConfigMap shop]
- about: a ConfigMap with service.alpha.openshift.io/inject-vulnerable-legacy-cabundle
  maker: {apiVersion: v1, kind: ConfigMap, metadata: {annotations: {service.alpha.openshift.io/inject-vulnerable-legacy-cabundle: "true"}}}
  writesInto: [ConfigMap shop]
  not: [ConfigMap shop]
- about: a ConfigMap with the label for the trusted bundle
  maker: {apiVersion: v1, kind: ConfigMap, metadata: {labels: {config.openshift.io/inject-trusted-cabundle: "true"}}}
  writesInto: [ConfigMap shop]
  not: [ConfigMap shop]
- about: a ConfigMap with that label as an annotation
  maker: {apiVersion: v1, kind: ConfigMap, metadata: {annotations: {config.openshift.io/inject-trusted-cabundle: "true"}}}
  not: [ConfigMap shop]
