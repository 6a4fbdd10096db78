# Istio.
- about: a ServiceEntry
  maker: {apiVersion: networking.istio.io/v1, kind: ServiceEntry, spec: {hosts: [legacy]}}
  makes: [Service legacy]
  not: [Service shop]
- about: istiod
  maker: {apiVersion: apps/v1, kind: Deployment, metadata: {labels: {app: istiod}}}
  makes: [ConfigMap */istio-ca-root-cert]
  not: [Secret istio-ca-root-cert]
- about: another Deployment
  maker: {apiVersion: apps/v1, kind: Deployment, metadata: {labels: {app: shop}}}
  not: [ConfigMap istio-ca-root-cert]
- about: a Gateway of Istio's
  maker: {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, spec: {gatewayClassName: istio}}
  makes: [Service shop-istio, Deployment shop-istio, ServiceAccount shop-istio]
  not: [Service shop]
- about: a waypoint
  maker: {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, spec: {gatewayClassName: istio-waypoint}}
  makes: [Service shop, Deployment shop, ServiceAccount shop]
  not: [Service shop-istio-waypoint]

# Flagger.
- about: a Canary of a Deployment
  maker: {apiVersion: flagger.app/v1beta1, kind: Canary, spec: {targetRef: {kind: Deployment, name: web}}}
  makes: [Service web, Service web-primary, Service web-canary, Deployment web-primary]
  overwrites: [Service web, Service web-primary, Service web-canary]
  not: [Service shop, Service api-primary, Deployment api-primary, Deployment web-canary]
- about: a Canary of a DaemonSet that names its Service
  maker: {apiVersion: flagger.app/v1beta1, kind: Canary, spec: {targetRef: {kind: DaemonSet, name: web}, service: {name: front}}}
  makes: [Service front, Service front-primary, Service front-canary, DaemonSet web-primary]
  overwrites: [Service front, Service front-primary, Service front-canary]
  not: [Service web, Service web-primary, Deployment web-primary]
- about: a Canary of a Service
  maker: {apiVersion: flagger.app/v1beta1, kind: Canary, spec: {targetRef: {apiVersion: v1, kind: Service, name: web}}}
  makes: [Service web-primary, Service web-canary]
  overwrites: [Service web-primary, Service web-canary]
  not: [Service web]
- about: a Canary of a Knative Service
  maker: {apiVersion: flagger.app/v1beta1, kind: Canary, spec: {targetRef: {apiVersion: serving.knative.dev/v1, kind: Service, name: web}}}
  not: [Service web-primary]

# Knative Serving.
- about: a Knative Service
  maker: {apiVersion: serving.knative.dev/v1, kind: Service, spec: {traffic: [{percent: 100}, {tag: next}]}}
  makes: [Service shop, Service next-shop]
  not: [Service last-shop, Service shop-next]
- about: a Knative Route
  maker: {apiVersion: serving.knative.dev/v1, kind: Route, spec: {traffic: [{percent: 100}, {tag: next}]}}
  makes: [Service shop, Service next-shop]
  not: [Service last-shop, Service shop-next]
- about: a Service of Kubernetes' own
  maker: {apiVersion: v1, kind: Service, spec: {traffic: [{tag: next}]}}
  not: [Service next-shop]
