# The new chart version has renamed the claim.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: shop-storage
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 10Gi
