version: 1
provides:
  # CloudNativePG. The Service {name}-any depends on a setting of the operator.
  - &cnpg
    source: "Read: CloudNativePG, api/v1/cluster_funcs.go, internal/controller/cluster_create.go and cluster_pki.go, pkg/specs/secrets.go and pkg/reconciler/persistentvolumeclaim/calculator.go (a95a534d)."
    from: {group: postgresql.cnpg.io, kind: Cluster}
    makes: {kind: Service, names: ["{name}-rw", "{name}-any"]}
  - <<: *cnpg
    unless: {/spec/managed/services/disabledDefaultServices/*: [ro]}
    makes: {kind: Service, name: "{name}-ro"}
  - <<: *cnpg
    unless: {/spec/managed/services/disabledDefaultServices/*: [r]}
    makes: {kind: Service, name: "{name}-r"}
  - <<: *cnpg
    each: /spec/managed/services/additional/*
    makes: {kind: Service, name: /serviceTemplate/metadata/name}
  - <<: *cnpg
    when: {/spec/bootstrap/initdb/secret/name: [null], /spec/bootstrap/recovery/secret/name: [null], /spec/bootstrap/pg_basebackup/secret/name: [null]}
    makes:
      kind: Secret
      name: "{name}-app"
      keys: &cnpg-login [username, user, password, dbname, host, port, pgpass, uri, jdbc-uri, fqdn-uri, fqdn-jdbc-uri]
      moreKeys: true
  - <<: *cnpg
    when: {/spec/enableSuperuserAccess: [true], /spec/superuserSecret/name: [null]}
    makes: {kind: Secret, name: "{name}-superuser", keys: *cnpg-login, moreKeys: true}
  - <<: *cnpg
    unless: {/spec/certificates/serverCASecret: ["*"], /spec/certificates/clientCASecret: ["*"]}
    makes: {kind: Secret, name: "{name}-ca"}
  - <<: *cnpg
    when: {/spec/certificates/serverTLSSecret: [null]}
    makes: {kind: Secret, name: "{name}-server"}
  - <<: *cnpg
    when: {/spec/certificates/replicationTLSSecret: [null]}
    makes: {kind: Secret, name: "{name}-replication"}
  - <<: *cnpg
    when: {/spec/serviceAccountName: [null]}
    makes: {kind: ServiceAccount, name: "{name}"}
  - <<: *cnpg
    makes: {kind: Role, name: "{name}"}
  - <<: *cnpg
    makes: {kind: PersistentVolumeClaim, name: "{name}-#"}
  - &pooler
    source: "Read: CloudNativePG, pkg/specs/pgbouncer/, api/v1/pooler_funcs.go and internal/controller/pooler_update.go (a95a534d)."
    from: {group: postgresql.cnpg.io, kind: Pooler}
    makes: {kind: [Service, Deployment, Role], name: "{name}"}
  - <<: *pooler
    when: {/spec/serviceAccountName: [null]}
    makes: {kind: ServiceAccount, name: "{name}"}

  # Zalando's postgres-operator, under its default settings. The wildcard stands for a user.
  - &zalando
    source: "Read: Zalando postgres-operator, pkg/cluster/k8sres.go, util.go and connection_pooler.go, and pkg/util/config/config.go (a7aaad0a)."
    from: {group: acid.zalan.do, kind: postgresql}
    makes: {kind: Service, names: ["{name}", "{name}-repl", "{name}-config"]}
  - <<: *zalando
    makes: {kind: StatefulSet, name: "{name}"}
  - <<: *zalando
    makes: {kind: ServiceAccount, name: postgres-pod}
  - <<: *zalando
    makes: {kind: Secret, name: "*.{name}.credentials.postgresql.acid.zalan.do", keys: [username, password], moreKeys: true}
  - <<: *zalando
    when: {/spec/enableConnectionPooler: [true]}
    makes: &zalando-pooler {kind: [Service, Deployment], name: "{name}-pooler"}
  - <<: *zalando
    when: {/spec/enableConnectionPooler: [null], /spec/connectionPooler: ["*"]}
    makes: *zalando-pooler
  - <<: *zalando
    when: {/spec/enableReplicaConnectionPooler: [true]}
    makes: {kind: [Service, Deployment], name: "{name}-pooler-repl"}

  # Crunchy PGO.
  - &pgo
    source: "Read: Crunchy PGO, internal/naming/names.go and internal/controller/postgrescluster/ (0fbac306)."
    from: {group: postgres-operator.crunchydata.com, kind: PostgresCluster}
    makes: {kind: Service, names: ["{name}-primary", "{name}-replicas", "{name}-pods", "{name}-ha", "{name}-ha-config"]}
  - <<: *pgo
    makes: {kind: Secret, names: ["{name}-pgbackrest", "{name}-monitoring", pgo-root-cacert]}
  - <<: *pgo
    when: {/spec/customTLSSecret: [null]}
    makes: {kind: Secret, name: "{name}-cluster-cert"}
  - <<: *pgo
    when: {/spec/customReplicationTLSSecret: [null]}
    makes: {kind: Secret, name: "{name}-replication-cert"}
  - <<: *pgo
    makes: {kind: [ServiceAccount, Role], names: ["{name}-instance", "{name}-pgbackrest", "{name}-repohost"]}
  - <<: *pgo
    when: {/spec/proxy/pgBouncer: ["*"]}
    makes: {kind: [Service, Deployment, Secret, ConfigMap], name: "{name}-pgbouncer"}
  - <<: *pgo
    when: {/spec/userInterface/pgAdmin: ["*"]}
    makes: {kind: [Service, StatefulSet], name: "{name}-pgadmin"}
  - <<: *pgo
    when: {/spec/users: [null]}
    makes: {kind: Secret, name: "{name}-pguser-{name}", keys: [user, password, verifier, host, port, dbname, uri, jdbc-uri], moreKeys: true}
  - <<: *pgo
    each: /spec/users/*
    makes: {kind: Secret, name: "{name}-pguser-{/name}", keys: [user, password, verifier, host, port], moreKeys: true}

  # Strimzi. A listener that is not internal has a Service to start from, and one for each broker.
  - &kafka
    source: "Read: Strimzi, KafkaResources, KafkaExporterResources and CruiseControlResources in api/, and ListenersUtils and AbstractModel in cluster-operator/ (8541da1e)."
    from: {group: kafka.strimzi.io, kind: Kafka}
    makes: {kind: Service, names: ["{name}-kafka-bootstrap", "{name}-kafka-brokers"]}
  - <<: *kafka
    each: /spec/kafka/listeners/*
    unless: {/type: [internal]}
    makes: {kind: Service, names: ["{name}-kafka-{/name}-bootstrap", "{name}-*-{/name}-#"]}
  - <<: *kafka
    each: /spec/kafka/listeners/*
    when: {/name: [external], /port: [9094]}
    unless: {/type: [internal]}
    makes: {kind: Service, name: "{name}-*-#"}
  - <<: *kafka
    makes: {kind: Secret, names: ["{name}-cluster-ca", "{name}-cluster-ca-cert", "{name}-clients-ca", "{name}-clients-ca-cert", "{name}-cluster-operator-certs"]}
  - <<: *kafka
    makes: {kind: ServiceAccount, name: "{name}-kafka"}
  - <<: *kafka
    when: {/spec/entityOperator: ["*"]}
    makes: {kind: [Deployment, ServiceAccount], name: "{name}-entity-operator"}
  - <<: *kafka
    when: {/spec/kafkaExporter: ["*"]}
    makes: {kind: [Deployment, ServiceAccount], name: "{name}-kafka-exporter"}
  - <<: *kafka
    when: {/spec/cruiseControl: ["*"]}
    makes: {kind: [Service, Deployment, ServiceAccount], name: "{name}-cruise-control"}
  - &connect
    source: "Read: Strimzi, KafkaConnectResources in api/ and KafkaConnectCluster in cluster-operator/ (8541da1e)."
    from: {group: kafka.strimzi.io, kind: KafkaConnect}
    makes: {kind: Service, names: ["{name}-connect-api", "{name}-connect"]}
  - <<: *connect
    makes: {kind: ServiceAccount, name: "{name}-connect"}
  - <<: *connect
    when: {/spec/build: ["*"]}
    makes: {kind: ServiceAccount, name: "{name}-connect-build"}
  # The user operator can be told to put a prefix before these names.
  - &kafka-user
    source: "Read: Strimzi, KafkaUserModel in user-operator/ (8541da1e)."
    from: {group: kafka.strimzi.io, kind: KafkaUser}
    when: {/spec/authentication/type: [tls]}
    makes: {kind: Secret, name: "{name}", keys: [ca.crt, user.crt, user.key, user.p12, user.password], moreKeys: true}
  - <<: *kafka-user
    when: {/spec/authentication/type: [scram-sha-512]}
    makes: {kind: Secret, name: "{name}", keys: [password, sasl.jaas.config], moreKeys: true}

  # Elastic Cloud on Kubernetes.
  - &elasticsearch
    source: "Read: ECK, pkg/apis/elasticsearch/v1/name.go, pkg/controller/elasticsearch/ and pkg/controller/common/certificates/ (7b93383d)."
    from: {group: elasticsearch.k8s.elastic.co, kind: Elasticsearch}
    makes: {kind: Service, names: ["{name}-es-http", "{name}-es-internal-http", "{name}-es-transport"]}
  - <<: *elasticsearch
    when: {/spec/remoteClusterServer/enabled: [true]}
    makes: {kind: Service, name: "{name}-es-remote-cluster"}
  - <<: *elasticsearch
    each: /spec/nodeSets/*
    makes: {kind: [StatefulSet, Service], name: "{name}-es-{/name}"}
  - <<: *elasticsearch
    each: /spec/nodeSets/*
    makes: {kind: Secret, names: ["{name}-es-{/name}-es-config", "{name}-es-{/name}-es-transport-certs"]}
  - <<: *elasticsearch
    when: {/spec/auth/disableElasticUser: [null, false]}
    makes: {kind: Secret, name: "{name}-es-elastic-user", keys: [elastic]}
  - <<: *elasticsearch
    makes:
      kind: Secret
      names:
        - "{name}-es-http-certs-public"
        - "{name}-es-http-certs-internal"
        - "{name}-es-http-ca-internal"
        - "{name}-es-transport-certs-public"
        - "{name}-es-transport-ca-internal"
        - "{name}-es-internal-users"
        - "{name}-es-xpack-file-realm"
        - "{name}-es-remote-ca"
  - &kibana
    source: "Read: ECK, pkg/apis/kibana/v1/name.go and pkg/controller/common/certificates/ (7b93383d)."
    from: {group: kibana.k8s.elastic.co, kind: Kibana}
    makes: {kind: Service, name: "{name}-kb-http"}
  - <<: *kibana
    makes: {kind: Deployment, name: "{name}-kb"}
  - <<: *kibana
    makes: {kind: Secret, names: ["{name}-kb-http-certs-public", "{name}-kb-http-certs-internal", "{name}-kb-http-ca-internal"]}
  - &apm
    source: "Read: ECK, pkg/controller/apmserver/ and pkg/controller/common/certificates/ (7b93383d)."
    from: {group: apm.k8s.elastic.co, kind: ApmServer}
    makes: {kind: Service, name: "{name}-apm-http"}
  - <<: *apm
    makes: {kind: Deployment, name: "{name}-apm-server"}
  - <<: *apm
    makes: {kind: Secret, name: "{name}-apm-token", keys: [secret-token], moreKeys: true}
  - <<: *apm
    makes: {kind: Secret, names: ["{name}-apm-http-certs-public", "{name}-apm-http-certs-internal", "{name}-apm-http-ca-internal"]}
  - &enterprise-search
    source: "Read: ECK, pkg/controller/enterprisesearch/ and pkg/controller/common/certificates/ (7b93383d)."
    from: {group: enterprisesearch.k8s.elastic.co, kind: EnterpriseSearch}
    makes: {kind: Service, name: "{name}-ent-http"}
  - <<: *enterprise-search
    makes: {kind: Deployment, name: "{name}-ent"}
  - <<: *enterprise-search
    makes: {kind: Secret, names: ["{name}-ent-http-certs-public", "{name}-ent-http-certs-internal", "{name}-ent-http-ca-internal"]}
  - &agent
    source: "Read: ECK, pkg/controller/agent/ and pkg/controller/common/certificates/ (7b93383d)."
    from: {group: agent.k8s.elastic.co, kind: Agent}
    when: {/spec/fleetServerEnabled: [true]}
    makes: {kind: Service, name: "{name}-agent-http"}
  - <<: *agent
    makes: {kind: Secret, names: ["{name}-agent-http-certs-public", "{name}-agent-http-certs-internal", "{name}-agent-http-ca-internal"]}
  - <<: *agent
    when: {/spec/deployment: ["*"]}
    makes: {kind: Deployment, name: "{name}-agent"}
  - <<: *agent
    when: {/spec/daemonSet: ["*"]}
    makes: {kind: DaemonSet, name: "{name}-agent"}
  - <<: *agent
    when: {/spec/statefulSet: ["*"]}
    makes: {kind: StatefulSet, name: "{name}-agent"}

  # RabbitMQ cluster operator.
  - &rabbitmq
    source: "Read: RabbitMQ cluster operator, internal/resource/ (06cda8e8)."
    from: {group: rabbitmq.com, kind: RabbitmqCluster}
    makes: {kind: Service, names: ["{name}", "{name}-nodes"]}
  - <<: *rabbitmq
    makes: {kind: [StatefulSet, ServiceAccount], name: "{name}-server"}
  - <<: *rabbitmq
    makes: {kind: Role, name: "{name}-peer-discovery"}
  - <<: *rabbitmq
    makes: {kind: ConfigMap, names: ["{name}-server-conf", "{name}-plugins-conf"]}
  - <<: *rabbitmq
    makes: {kind: Secret, name: "{name}-erlang-cookie"}
  - <<: *rabbitmq
    when: {/spec/secretBackend/vault/defaultUserPath: [null], /spec/secretBackend/externalSecret/name: [null]}
    makes: {kind: Secret, name: "{name}-default-user", keys: [username, password, provider, type, host, port, connection_string], moreKeys: true}

  # Percona XtraDB Cluster operator. It adds the users that a Secret of that name lacks.
  - &xtradb
    source: "Read: Percona XtraDB Cluster operator, pkg/apis/pxc/v1/pxc_types.go, pkg/pxc/service.go, pkg/pxc/app/statefulset/ and pkg/controller/pxc/ (b3b0b10a)."
    from: {group: pxc.percona.com, kind: PerconaXtraDBCluster}
    makes: {kind: [Service, StatefulSet], name: "{name}-pxc"}
  - <<: *xtradb
    makes: {kind: Service, name: "{name}-pxc-unready"}
  - <<: *xtradb
    when: {/spec/pxc/expose/enabled: [true]}
    makes: {kind: Service, name: "{name}-pxc-#"}
  - <<: *xtradb
    when: &proxysql {/spec/proxysql/enabled: [true]}
    makes: {kind: [Service, StatefulSet], name: "{name}-proxysql"}
  - <<: *xtradb
    when: *proxysql
    makes: {kind: Service, name: "{name}-proxysql-unready"}
  - <<: *xtradb
    when: &haproxy {/spec/haproxy/enabled: [true]}
    makes: {kind: [Service, StatefulSet], name: "{name}-haproxy"}
  - <<: *xtradb
    when: *haproxy
    makes: {kind: Service, name: "{name}-haproxy-replicas"}
  - <<: *xtradb
    makes:
      kind: Secret
      name: [/spec/secretsName, "{name}-secrets"]
      keys: [root, xtrabackup, monitor, proxyadmin, operator, replication]
      moreKeys: true
  - <<: *xtradb
    makes: {kind: Secret, name: "internal-{name}"}
  - <<: *xtradb
    makes: {kind: Secret, name: [/spec/sslSecretName, "{name}-ssl"]}
  - <<: *xtradb
    makes: {kind: Secret, name: [/spec/sslInternalSecretName, "{name}-ssl-internal"]}

  # Percona Server for MongoDB operator. A replica set that is exposed has a Service for each pod.
  - &psmdb
    source: "Read: Percona MongoDB operator, pkg/naming/, pkg/psmdb/service.go, pkg/apis/psmdb/v1/psmdb_types.go and psmdb_defaults.go (b15af500)."
    from: {group: psmdb.percona.com, kind: PerconaServerMongoDB}
    makes: {kind: Secret, name: [/spec/secrets/users, percona-server-mongodb-users]}
  - <<: *psmdb
    each: /spec/replsets/*
    makes: {kind: [Service, StatefulSet], names: ["{name}-{/name}", "{name}-{/name}-*"]}
  - <<: *psmdb
    when: &sharded {/spec/sharding/enabled: [true]}
    makes: {kind: [Service, StatefulSet], names: ["{name}-cfg", "{name}-mongos"]}
  - <<: *psmdb
    when: *sharded
    makes: {kind: Service, names: ["{name}-cfg-#", "{name}-mongos-#"]}
  - <<: *psmdb
    makes: {kind: Secret, name: "internal-{name}-users"}
  - <<: *psmdb
    each: /spec/users/*
    when: {/passwordSecretRef: [null]}
    makes: {kind: Secret, name: "{name}-custom-user-secret"}
  - <<: *psmdb
    makes: {kind: Secret, name: [/spec/secrets/ssl, "{name}-ssl"]}
  - <<: *psmdb
    makes: {kind: Secret, name: [/spec/secrets/sslInternal, "{name}-ssl-internal"]}
  - <<: *psmdb
    makes: {kind: Secret, name: [/spec/secrets/encryptionKey, "{name}-mongodb-encryption-key"]}
  - <<: *psmdb
    makes: {kind: Secret, name: [/spec/secrets/keyFile, "{name}-mongodb-keyfile"]}

  # MariaDB operator.
  - &mariadb
    source: "Read: MariaDB operator, api/v1alpha1/mariadb_keys.go and mariadb_types.go, internal/controller/mariadb_controller.go and pkg/controller/rbac/controller.go (8970edf8)."
    from: {group: k8s.mariadb.com, kind: MariaDB}
    makes: {kind: [Service, StatefulSet], name: "{name}"}
  - <<: *mariadb
    makes: {kind: Service, name: "{name}-internal"}
  - <<: *mariadb
    unless: {/spec/replication/enabled: [null, false], /spec/galera/enabled: [null, false]}
    makes: {kind: Service, names: ["{name}-primary", "{name}-secondary"]}
  - <<: *mariadb
    when: {/spec/metrics/enabled: [true]}
    makes: {kind: [Service, Deployment], name: "{name}-metrics"}
  - <<: *mariadb
    makes: {kind: ServiceAccount, name: [/spec/serviceAccountName, "{name}"]}
  - <<: *mariadb
    when: {/spec/rootPasswordSecretKeyRef: [null], /spec/rootEmptyPassword: [null, false]}
    makes: {kind: Secret, name: "{name}-root", keys: [password], moreKeys: true}
  - <<: *mariadb
    when: {/spec/username: ["*"], /spec/passwordSecretKeyRef: [null], /spec/passwordHashSecretKeyRef: [null], /spec/passwordPlugin: [null]}
    makes: {kind: Secret, name: "{name}-password", keys: [password], moreKeys: true}
  - <<: *mariadb
    when: {/spec/metrics/enabled: [true], /spec/metrics/passwordSecretKeyRef: [null]}
    makes: {kind: Secret, name: "{name}-metrics-password"}
  - <<: *mariadb
    when: {/spec/replication/enabled: [true], /spec/replication/replica/replPasswordSecretKeyRef: [null]}
    makes: {kind: Secret, name: "{name}-repl-password"}
  - <<: *mariadb
    each: [/spec/rootPasswordSecretKeyRef, /spec/passwordSecretKeyRef, /spec/metrics/passwordSecretKeyRef, /spec/replication/replica/replPasswordSecretKeyRef]
    when: {/generate: [true]}
    makes: {kind: Secret, name: /name}
  - <<: *mariadb
    unless: {/spec/tls/enabled: [false]}
    makes: {kind: Secret, names: ["{name}-ca", "{name}-ca-bundle", "{name}-server-cert", "{name}-client-cert"]}
  - <<: *mariadb
    each: /spec/connection
    makes: {kind: Secret, name: [/secretName, "{name}"]}
  - <<: *mariadb
    each: /spec/primaryConnection
    makes: {kind: Secret, name: [/secretName, "{name}-primary"]}
  - <<: *mariadb
    each: /spec/secondaryConnection
    makes: {kind: Secret, name: [/secretName, "{name}-secondary"]}
  - source: "Read: MariaDB operator, api/v1alpha1/connection_types.go (8970edf8)."
    from: {group: k8s.mariadb.com, kind: Connection}
    makes: {kind: Secret, name: [/spec/secretName, "{name}"]}

  # MongoDB community operator. The wildcards stand for a user's database and name, which it respells.
  - &mongodb
    source: "Read: MongoDB community operator, api/v1/mongodbcommunity_types.go and controllers/mongodb_users.go (f6a53c96)."
    from: {group: mongodbcommunity.mongodb.com, kind: MongoDBCommunity}
    makes: {kind: Service, name: [/spec/statefulSet/spec/serviceName, "{name}-svc"]}
  - <<: *mongodb
    makes: {kind: StatefulSet, names: ["{name}", "{name}-arb"]}
  - <<: *mongodb
    each: /spec/users/*
    makes:
      kind: Secret
      name: [/connectionStringSecretName, "{name}-*-*"]
      namespace: /connectionStringSecretNamespace
      keys: [connectionString.standard, connectionString.standardSrv, username, password]
      moreKeys: true
  - <<: *mongodb
    each: /spec/users/*
    makes: {kind: Secret, name: "{/scramCredentialsSecretName}-scram-credentials"}
