version: 1
products:
  - name: vault
    source: >-
      Run: Vault 2.0.1.
      Read: hashicorp/vault, internalshared/listenerutil/listener.go (05aae7c). TLS is on unless
      tls_disable is, and tls_client_ca_file alone demands nothing. OpenBao is taken to do the same.
    when: {setting: listener.tcp}
    server:
      any:
        - image: [hashicorp/vault, hashicorp/vault-enterprise, library/vault, openbao/openbao, "bitnami*/vault"]
        - {command: [vault, bao], setting: --config}
    listeners:
      - role: web
        each: listener.tcp
        address: .address
        tls: {not: {setting: .tls_disable, is: true}}
        clientCertificate: {setting: .tls_require_and_verify_client_cert, is: true}
        certificate: .tls_cert_file
        paths: [/v1/sys/]

  - name: vault-k8s
    source: >-
      Read: hashicorp/vault-k8s, subcommand/injector/flags.go and command.go (fbc5b1f).
    server:
      any:
        - image: [hashicorp/vault-k8s, "bitnami*/vault-k8s"]
        - command: [vault-k8s]
    listeners:
      - role: webhook
        address: $AGENT_INJECT_LISTEN
        tls: {always: true}
        certificate: $AGENT_INJECT_TLS_CERT_FILE
        paths: [/health/ready]

  - name: vault-operator
    source: >-
      Read: bank-vaults/bank-vaults, operator/pkg/controller/vault/vault_controller.go (0.5.0 to
      1.19.0), and bank-vaults/vault-operator, pkg/controller/vault/vault_controller.go (v1.20.0 to
      76407678). vaultContainerSpec came in 1.9.0 and the startup probe in 1.20.0.
    installed:
      image: vault-operator
