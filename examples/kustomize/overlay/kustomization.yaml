apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namePrefix: eu-
namespace: prod
resources:
  - ../base
