# Volumes, claims and classes, ConfigMaps and Secrets. docs/development.md gives the keys of a row.
version: 1
rules:
  - of: [core.v1.Volume]
    source: &core k8s.io/kubernetes/pkg/apis/core/validation
    rows:
      - {field: /name, is: dns-label}
      - atMostOne: [configMap, secret, emptyDir, hostPath, persistentVolumeClaim, projected, downwardAPI, csi, ephemeral, nfs]
      - {field: /emptyDir/sizeLimit, least: 0}
      - {field: /ephemeral, requires: [volumeClaimTemplate]}
  - of: [core.v1.VolumeMount]
    source: *core
    rows:
      - {field: [/subPath, /subPathExpr], is: relative-path}
      - {atMostOne: [subPath, subPathExpr]}
  - of: [core.v1.PersistentVolumeClaimVolumeSource]
    source: *core
    rows:
      - {requires: [claimName]}
  - of: [core.v1.SecretVolumeSource]
    source: *core
    rows:
      - {requires: [secretName]}
  - of: [core.v1.ConfigMapVolumeSource, core.v1.ConfigMapProjection, core.v1.SecretProjection]
    source: *core
    rows:
      - {requires: [name]}
  - of: [core.v1.SecretVolumeSource, core.v1.ConfigMapVolumeSource, core.v1.ProjectedVolumeSource, core.v1.DownwardAPIVolumeSource]
    source: *core
    rows:
      - &mode {field: /defaultMode, between: [0, 511], says: "must be from 0 to 0777, which is 511: without its leading 0 a mode is decimal"}
  - of: [core.v1.KeyToPath, core.v1.DownwardAPIVolumeFile]
    source: *core
    rows:
      - {<<: *mode, field: /mode}
      - {field: /path, is: relative-path}
  - of: [core.v1.DownwardAPIVolumeFile]
    source: *core
    rows:
      - {atLeastOne: [/fieldRef, /resourceFieldRef]}
      - {atMostOne: [fieldRef, resourceFieldRef]}
      - {field: /resourceFieldRef, requires: [containerName]}
      - field: /fieldRef/fieldPath
        oneOf: [metadata.name, metadata.namespace, metadata.uid, metadata.labels, metadata.annotations]
        except: ^metadata\.(labels|annotations)\['[-./_A-Za-z0-9]+'\]$
  - of: [core.v1.ProjectedVolumeSource]
    source: *core
    rows:
      - {field: /sources/*, atMostOne: [configMap, secret, downwardAPI, serviceAccountToken]}
      - {field: /sources, unique: /*/*/items/*/path}
  - of: [core.v1.ServiceAccountTokenProjection]
    source: *core
    rows:
      - {field: /expirationSeconds, between: [600, 4294967296], evenEmpty: true}
      - {field: /path, is: relative-path}
  - of: [core.v1.HostPathVolumeSource, core.v1.LocalVolumeSource]
    source: *core
    rows:
      - {field: /path, is: no-step-back}
  - of: [core.v1.NFSVolumeSource]
    source: *core
    rows:
      - {field: /path, is: absolute-path}
  - of: [core.v1.CSIVolumeSource, core.v1.CSIPersistentVolumeSource]
    source: *core
    rows:
      - &driver {field: /driver, matches: "^[A-Za-z0-9]([-.A-Za-z0-9]{0,61}[A-Za-z0-9])?$", says: must be a DNS name of at most 63 characters}
  - of: [core.v1.CSIVolumeSource]
    source: *core
    rows:
      - {field: /nodePublishSecretRef, requires: [name]}

  - of: [core.v1.PersistentVolumeClaim, core.v1.PersistentVolume]
    source: *core
    rows:
      - {requires: [spec]}
  - of: [core.v1.PersistentVolumeClaimSpec, core.v1.PersistentVolumeSpec]
    source: *core
    rows:
      - {requires: [accessModes]}
      - {field: /accessModes/*, oneOf: [ReadWriteOnce, ReadOnlyMany, ReadWriteMany, ReadWriteOncePod], evenEmpty: true}
      - {field: /storageClassName, is: dns-subdomain}
  - of: [core.v1.PersistentVolumeClaimSpec]
    source: *core
    rows:
      - {field: /resources/requests/storage, above: 0, evenEmpty: true}
      - {atLeastOne: [/resources/requests/storage]}
  - of: [core.v1.PersistentVolumeSpec]
    source: *core
    rows:
      - {field: /capacity/storage, above: 0, evenEmpty: true}
      - {atLeastOne: [/capacity/storage]}
      - {atMostOne: [csi, hostPath, local, nfs]}
      - atLeastOne: [/csi, /hostPath, /local, /nfs, /awsElasticBlockStore, /azureDisk, /azureFile, /cephfs, /cinder, /fc, /flexVolume,
          /flocker, /gcePersistentDisk, /glusterfs, /iscsi, /photonPersistentDisk, /portworxVolume, /quobyte, /rbd, /scaleIO, /storageos, /vsphereVolume]
        says: needs a source, such as csi, nfs, local or hostPath
      - {requires: [nodeAffinity], when: {/local: ["*"]}}
      - {field: /nodeAffinity, requires: [required]}
  - of: [storage.v1.StorageClass]
    source: &storage k8s.io/kubernetes/pkg/apis/storage/validation
    rows:
      - {field: /provisioner, is: annotation-key}
      - {field: /reclaimPolicy, oneOf: [Delete, Retain]}
  - of: [storage.v1.CSIDriverSpec]
    source: *storage
    rows:
      - {field: /fsGroupPolicy, oneOf: [File, None, ReadWriteOnceWithFSType], evenEmpty: true}
      - {field: /volumeLifecycleModes/*, oneOf: [Persistent, Ephemeral], evenEmpty: true}

  - of: [core.v1.ConfigMap]
    source: *core
    rows:
      - {field: [/data, /binaryData], keys: data-key}
      - {disjoint: [data, binaryData]}
      - {field: /data, mostBytes: 1048576}
  - of: [core.v1.Secret]
    source: *core
    rows:
      - {field: [/data, /stringData], keys: data-key}
      - {field: /stringData, mostBytes: 1048576}
      - {atLeastOne: [/data/tls.crt, /stringData/tls.crt], when: &tls {/type: [kubernetes.io/tls]}, evenEmpty: true}
      - {atLeastOne: [/data/tls.key, /stringData/tls.key], when: *tls, evenEmpty: true}
      - atLeastOne: [/data/username, /data/password, /stringData/username, /stringData/password]
        when: {/type: [kubernetes.io/basic-auth]}
        evenEmpty: true
      - {atLeastOne: [/data/ssh-privatekey, /stringData/ssh-privatekey], when: {/type: [kubernetes.io/ssh-auth]}}
      - {atLeastOne: [/data/.dockerconfigjson, /stringData/.dockerconfigjson], when: &docker {/type: [kubernetes.io/dockerconfigjson]}}
      - {field: /stringData/.dockerconfigjson, is: json-map, when: *docker}
      - {field: /data/.dockerconfigjson, is: encoded-json-map, when: *docker, unless: {/stringData/.dockerconfigjson: ["*"]}}
      - atLeastOne: [/metadata/annotations/kubernetes.io~1service-account.name]
        when: {/type: [kubernetes.io/service-account-token]}
