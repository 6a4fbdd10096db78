- about: a VMSingle
  maker: {apiVersion: operator.victoriametrics.com/v1beta1, kind: VMSingle, spec: {serviceSpec: {spec: {}}, storage: {resources: {}}}}
  makes: [Service vmsingle-shop, Service vmsingle-shop-additional-service, ServiceAccount vmsingle-shop, Deployment vmsingle-shop, PersistentVolumeClaim vmsingle-shop]
  not: [Service shop, StatefulSet vmsingle-shop]
- about: a VMSingle with legacy naming
  maker: {apiVersion: operator.victoriametrics.com/v1beta1, kind: VMSingle, spec: {useLegacyNaming: true, serviceSpec: {spec: {}}, storage: {resources: {}}}}
  makes: [Service shop, Service shop-additional-service, ServiceAccount shop, Deployment shop, PersistentVolumeClaim shop]
  not: [Service vmsingle-shop, StatefulSet shop]
- about: a VLSingle
  maker: {apiVersion: operator.victoriametrics.com/v1, kind: VLSingle, spec: {serviceSpec: {spec: {}}, storage: {resources: {}}}}
  makes: [Service vlsingle-shop, Service vlsingle-shop-additional-service, ServiceAccount vlsingle-shop, Deployment vlsingle-shop, PersistentVolumeClaim vlsingle-shop]
  not: [Service shop, StatefulSet vlsingle-shop]
- about: a VLSingle with legacy naming
  maker: {apiVersion: operator.victoriametrics.com/v1, kind: VLSingle, spec: {useLegacyNaming: true, serviceSpec: {spec: {}}, storage: {resources: {}}}}
  makes: [Service shop, Service shop-additional-service, ServiceAccount shop, Deployment shop, PersistentVolumeClaim shop]
  not: [Service vlsingle-shop, StatefulSet shop]
- about: a VTSingle
  maker: {apiVersion: operator.victoriametrics.com/v1, kind: VTSingle, spec: {serviceSpec: {spec: {}}, storage: {resources: {}}}}
  makes: [Service vtsingle-shop, Service vtsingle-shop-additional-service, ServiceAccount vtsingle-shop, Deployment vtsingle-shop, PersistentVolumeClaim vtsingle-shop]
  not: [Service shop, StatefulSet vtsingle-shop]
- about: a VTSingle with legacy naming
  maker: {apiVersion: operator.victoriametrics.com/v1, kind: VTSingle, spec: {useLegacyNaming: true, serviceSpec: {spec: {}}, storage: {resources: {}}}}
  makes: [Service shop, Service shop-additional-service, ServiceAccount shop, Deployment shop, PersistentVolumeClaim shop]
  not: [Service vtsingle-shop, StatefulSet shop]
- about: a VMAgent
  maker: {apiVersion: operator.victoriametrics.com/v1beta1, kind: VMAgent, spec: {serviceSpec: {spec: {}}}}
  makes: [Service vmagent-shop, Service vmagent-shop-additional-service, ServiceAccount vmagent-shop, Deployment vmagent-shop, Deployment vmagent-shop-0]
  not: [Service shop, StatefulSet vmagent-shop]
- about: a VMAgent with legacy naming
  maker: {apiVersion: operator.victoriametrics.com/v1beta1, kind: VMAgent, spec: {useLegacyNaming: true, serviceSpec: {spec: {}}}}
  makes: [Service shop, Service shop-additional-service, ServiceAccount shop, Deployment shop, Deployment shop-0]
  not: [Service vmagent-shop, StatefulSet shop]
- about: a VMAlert
  maker: {apiVersion: operator.victoriametrics.com/v1beta1, kind: VMAlert, spec: {serviceSpec: {spec: {}}}}
  makes: [Service vmalert-shop, Service vmalert-shop-additional-service, ServiceAccount vmalert-shop, Deployment vmalert-shop]
  not: [Service shop, StatefulSet vmalert-shop]
- about: a VMAlert with legacy naming
  maker: {apiVersion: operator.victoriametrics.com/v1beta1, kind: VMAlert, spec: {useLegacyNaming: true, serviceSpec: {spec: {}}}}
  makes: [Service shop, Service shop-additional-service, ServiceAccount shop, Deployment shop]
  not: [Service vmalert-shop, StatefulSet shop]
- about: a VMAuth
  maker: {apiVersion: operator.victoriametrics.com/v1beta1, kind: VMAuth, spec: {serviceSpec: {spec: {}}}}
  makes: [Service vmauth-shop, Service vmauth-shop-additional-service, ServiceAccount vmauth-shop, Deployment vmauth-shop]
  not: [Service shop, StatefulSet vmauth-shop]
- about: a VMAuth with legacy naming
  maker: {apiVersion: operator.victoriametrics.com/v1beta1, kind: VMAuth, spec: {useLegacyNaming: true, serviceSpec: {spec: {}}}}
  makes: [Service shop, Service shop-additional-service, ServiceAccount shop, Deployment shop]
  not: [Service vmauth-shop, StatefulSet shop]
- about: a VMAlertmanager
  maker: {apiVersion: operator.victoriametrics.com/v1beta1, kind: VMAlertmanager, spec: {serviceSpec: {spec: {}}}}
  makes: [Service vmalertmanager-shop, Service vmalertmanager-shop-additional-service, ServiceAccount vmalertmanager-shop, StatefulSet vmalertmanager-shop]
  not: [Service shop, Deployment vmalertmanager-shop]
- about: a VMAlertmanager with legacy naming
  maker: {apiVersion: operator.victoriametrics.com/v1beta1, kind: VMAlertmanager, spec: {useLegacyNaming: true, serviceSpec: {spec: {}}}}
  makes: [Service shop, Service shop-additional-service, ServiceAccount shop, StatefulSet shop]
  not: [Service vmalertmanager-shop, Deployment shop]
- about: a VMAgent with state, a named second Service and no legacy naming
  maker: {apiVersion: operator.victoriametrics.com/v1beta1, kind: VMAgent, spec: {statefulMode: true, serviceAccountName: mine, serviceSpec: {metadata: {name: outside}}}}
  makes: [Service vmagent-shop, Service outside, StatefulSet vmagent-shop, StatefulSet vmagent-shop-1]
  not: [Deployment vmagent-shop, ServiceAccount vmagent-shop, Service vmagent-shop-additional-service]
- about: a VMAgent on every node, with one Service
  maker: {apiVersion: operator.victoriametrics.com/v1beta1, kind: VMAgent, spec: {daemonSetMode: true, serviceSpec: {useAsDefault: true, metadata: {name: outside}}}}
  makes: [Service vmagent-shop, ServiceAccount vmagent-shop, DaemonSet vmagent-shop]
  not: [Deployment vmagent-shop, Service outside]
- about: a VMAgent with state, a named second Service and legacy naming
  maker: {apiVersion: operator.victoriametrics.com/v1beta1, kind: VMAgent, spec: {useLegacyNaming: true, statefulMode: true, serviceAccountName: mine, serviceSpec: {metadata: {name: outside}}}}
  makes: [Service shop, Service outside, StatefulSet shop, StatefulSet shop-1]
  not: [Deployment shop, ServiceAccount shop, Service shop-additional-service]
- about: a VMAgent on every node, with one Service and legacy naming
  maker: {apiVersion: operator.victoriametrics.com/v1beta1, kind: VMAgent, spec: {useLegacyNaming: true, daemonSetMode: true, serviceSpec: {useAsDefault: true, metadata: {name: outside}}}}
  makes: [Service shop, ServiceAccount shop, DaemonSet shop]
  not: [Deployment shop, Service outside]
- about: a VMSingle without storage
  maker: {apiVersion: operator.victoriametrics.com/v1beta1, kind: VMSingle}
  makes: [Service vmsingle-shop, ServiceAccount vmsingle-shop, Deployment vmsingle-shop]
  not: [PersistentVolumeClaim vmsingle-shop, Service vmsingle-shop-additional-service]
- about: a balanced VMCluster
  maker: {apiVersion: operator.victoriametrics.com/v1beta1, kind: VMCluster, spec: {vminsert: {}, vmselect: {}, vmstorage: {}, requestsLoadBalancer: {enabled: true}}}
  makes: [ServiceAccount vmcluster-shop, Service vminsert-shop, Deployment vminsert-shop, Service vmselect-shop, StatefulSet vmselect-shop, Service vmstorage-shop, StatefulSet vmstorage-shop, Service vmclusterlb-shop, Deployment vmclusterlb-shop, Service vminsertinternal-shop, Service vmselectinternal-shop]
  not: [Service shop-vminsert, Service shop]
- about: a balanced VMCluster with legacy naming
  maker: {apiVersion: operator.victoriametrics.com/v1beta1, kind: VMCluster, spec: {useLegacyNaming: true, vminsert: {}, vmselect: {}, vmstorage: {}, requestsLoadBalancer: {enabled: true}}}
  makes: [ServiceAccount shop-vmcluster, Service shop-vminsert, Deployment shop-vminsert, Service shop-vmselect, StatefulSet shop-vmselect, Service shop-vmstorage, StatefulSet shop-vmstorage, Service shop-vmclusterlb, Deployment shop-vmclusterlb, Service shop-vminsert-internal, Service shop-vmselect-internal]
  not: [Service vminsert-shop, Service shop]
- about: a VMCluster with second Services
  maker: {apiVersion: operator.victoriametrics.com/v1beta1, kind: VMCluster, spec: {serviceAccountName: mine, vminsert: {serviceSpec: {spec: {}}}, vmselect: {serviceSpec: {metadata: {name: reads}}}, vmstorage: {serviceSpec: {metadata: {name: disks}}}, requestsLoadBalancer: {spec: {serviceSpec: {metadata: {name: front}}}}}}
  makes: [Service vminsert-shop, Deployment vminsert-shop, Service vmselect-shop, StatefulSet vmselect-shop, Service vmstorage-shop, StatefulSet vmstorage-shop, Service vminsert-shop-additional-service, Service reads, Service disks, Service front]
  not: [Service vmclusterlb-shop, Service vminsert-other-additional-service, ServiceAccount vmcluster-shop]
- about: a VMUser
  maker: {apiVersion: operator.victoriametrics.com/v1beta1, kind: VMUser}
  makes: [Secret vmuser-shop]
  not: [Secret shop]
- about: a VMUser with legacy naming
  maker: {apiVersion: operator.victoriametrics.com/v1beta1, kind: VMUser, spec: {useLegacyNaming: true}}
  makes: [Secret shop]
  not: [Secret vmuser-shop]
- about: a VMUser that wants no Secret
  maker: {apiVersion: operator.victoriametrics.com/v1beta1, kind: VMUser, spec: {disable_secret_creation: true}}
  not: [Secret vmuser-shop]
