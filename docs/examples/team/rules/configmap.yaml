apiVersion: v1
kind: ConfigMap
metadata:
  name: shop-rules
  namespace: shop
  labels:
    etcd-sync.cpaas.io/enabled: "true"
  annotations:
    etcd-sync.cpaas.io/weight: "0"
data:
  sync-prefix-file.txt: |
    /registry/shop.example.com/
---
# Asked before the baseline, for keys that the baseline would replicate.
apiVersion: v1
kind: ConfigMap
metadata:
  name: shop-override
  namespace: shop
  labels:
    etcd-sync.cpaas.io/enabled: "true"
  annotations:
    etcd-sync.cpaas.io/weight: "10"
data:
  ignore-prefix-file.txt: |
    /registry/secrets/shop/
