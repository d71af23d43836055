# These keys are made up, and open only the backups in this folder.
apiVersion: apiserver.config.k8s.io/v1
kind: EncryptionConfiguration
resources:
  - resources:
      - secrets
      - configmaps
    providers:
      - aesgcm:
          keys:
            - name: key2
              secret: ICAgICAgICAgICAgICAgICAgICAgICAgICAgIGtleTI=
      - aescbc:
          keys:
            - name: key1
              secret: ICAgICAgICAgICAgICAgICAgICAgICAgICAgIGtleTE=
      - identity: {}
  - resources:
      - "*."
    providers:
      - aescbc:
          keys:
            - name: short
              secret: ICAgICAgICAgICBzaG9ydA==
      - identity: {}
