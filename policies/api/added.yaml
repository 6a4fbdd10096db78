version: 1
source: >-
  Read: APILifecycleIntroduced in the zz_generated.prerelease-lifecycle.go files of kubernetes/api (10b39a39), for the
  stable kinds of schemas.txt that came after 1.16. No API server of those versions was run.
added:
  - {addedIn: "1.17", kinds: [storage.k8s.io/v1/CSINode]}
  - {addedIn: "1.18", kinds: [storage.k8s.io/v1/CSIDriver]}
  - addedIn: "1.19"
    kinds:
      - certificates.k8s.io/v1/CertificateSigningRequest
      - events.k8s.io/v1/Event
      - networking.k8s.io/v1/Ingress
      - networking.k8s.io/v1/IngressClass
  - {addedIn: "1.20", kinds: [node.k8s.io/v1/RuntimeClass]}
  - {addedIn: "1.21", kinds: [batch/v1/CronJob, discovery.k8s.io/v1/EndpointSlice, policy/v1/PodDisruptionBudget]}
  - {addedIn: "1.22", kinds: [policy/v1/Eviction]}
  - {addedIn: "1.23", kinds: [autoscaling/v2/HorizontalPodAutoscaler]}
  - {addedIn: "1.24", kinds: [storage.k8s.io/v1/CSIStorageCapacity]}
  - addedIn: "1.29"
    kinds: [flowcontrol.apiserver.k8s.io/v1/FlowSchema, flowcontrol.apiserver.k8s.io/v1/PriorityLevelConfiguration]
  - addedIn: "1.30"
    kinds:
      - admissionregistration.k8s.io/v1/ValidatingAdmissionPolicy
      - admissionregistration.k8s.io/v1/ValidatingAdmissionPolicyBinding
  - {addedIn: "1.33", kinds: [networking.k8s.io/v1/IPAddress, networking.k8s.io/v1/ServiceCIDR]}
  - addedIn: "1.34"
    kinds:
      - resource.k8s.io/v1/DeviceClass
      - resource.k8s.io/v1/ResourceClaim
      - resource.k8s.io/v1/ResourceClaimTemplate
      - resource.k8s.io/v1/ResourceSlice
      - storage.k8s.io/v1/VolumeAttributesClass
