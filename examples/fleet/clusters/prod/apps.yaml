apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: apps
  namespace: flux-system
spec:
  interval: 10m
  path: examples/fleet/apps
  prune: true
  targetNamespace: prod
  sourceRef:
    kind: GitRepository
    name: flux-system
