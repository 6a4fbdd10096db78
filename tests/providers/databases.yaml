# CloudNativePG.
- about: a Cluster that brings all that it can
  maker:
    apiVersion: postgresql.cnpg.io/v1
    kind: Cluster
    spec:
      serviceAccountName: mine
      enableSuperuserAccess: true
      superuserSecret: {name: mine}
      bootstrap: {recovery: {secret: {name: mine}}}
      certificates: {serverCASecret: a, clientCASecret: b, serverTLSSecret: c, replicationTLSSecret: d}
      managed: {services: {disabledDefaultServices: [r, ro]}}
  makes: [Service shop-rw, Service shop-any, Role shop, PersistentVolumeClaim shop-1]
  not: [Service shop, Service shop-ro, Secret shop-app, Secret mine, ServiceAccount shop, PersistentVolumeClaim shop-backups]
- about: a plain Cluster
  maker: {apiVersion: postgresql.cnpg.io/v1, kind: Cluster, spec: {instances: 1}}
  besides: a Cluster that brings all that it can
  makes: [Service shop-ro, Service shop-r, Secret shop-app, Secret shop-ca, Secret shop-server, Secret shop-replication, ServiceAccount shop]
  not: [Secret shop-superuser, Secret other/shop-app, StatefulSet shop]
- about: a Cluster with a superuser, a Service more, and one CA of its own
  maker:
    apiVersion: postgresql.cnpg.io/v1
    kind: Cluster
    spec:
      enableSuperuserAccess: true
      certificates: {serverCASecret: mine}
      managed: {services: {additional: [{serviceTemplate: {metadata: {name: outside}}}]}}
  besides: a plain Cluster
  makes: [Secret shop-superuser, Service outside]
  not: [Service shop-outside]
- about: a Cluster whose switch is substituted later
  maker: {apiVersion: postgresql.cnpg.io/v1, kind: Cluster, spec: {enableSuperuserAccess: "${ROOT}", managed: {services: {disabledDefaultServices: ["${OFF}"]}}}}
  besides: a plain Cluster
  makes: [Secret shop-superuser]
  not: [Secret shop]
- about: a Cluster of another group
  maker: {apiVersion: cluster.x-k8s.io/v1beta1, kind: Cluster}
  not: [Service shop-rw]
- about: a Pooler with its own account
  maker: {apiVersion: postgresql.cnpg.io/v1, kind: Pooler, spec: {serviceAccountName: mine}}
  makes: [Service shop, Deployment shop, Role shop]
  not: [ServiceAccount shop, ServiceAccount mine]
- about: a Pooler
  maker: {apiVersion: postgresql.cnpg.io/v1, kind: Pooler}
  besides: a Pooler with its own account
  makes: [ServiceAccount shop]
  not: [Service shop-rw]

# Zalando.
- about: a postgresql whose pooler is off
  maker: {apiVersion: acid.zalan.do/v1, kind: postgresql, spec: {enableConnectionPooler: false, connectionPooler: {mode: session}}}
  makes: [Service shop, Service shop-repl, Service shop-config, StatefulSet shop, ServiceAccount postgres-pod, Secret web.shop.credentials.postgresql.acid.zalan.do]
  not: [Service shop-pooler, Secret web.other.credentials.postgresql.acid.zalan.do, Secret web.shop.credentials]
- about: a postgresql that only configures its pooler
  maker: {apiVersion: acid.zalan.do/v1, kind: postgresql, spec: {connectionPooler: {mode: session}}}
  besides: a postgresql whose pooler is off
  makes: [Service shop-pooler, Deployment shop-pooler]
  not: [Service shop-pooler-repl]
- about: a postgresql with both poolers
  maker: {apiVersion: acid.zalan.do/v1, kind: postgresql, spec: {enableConnectionPooler: true, enableReplicaConnectionPooler: true}}
  besides: a postgresql that only configures its pooler
  makes: [Service shop-pooler-repl, Deployment shop-pooler-repl]
  not: [Service shop-repl-pooler]

# Crunchy PGO.
- about: a PostgresCluster with its own certificates and no user
  maker: {apiVersion: postgres-operator.crunchydata.com/v1beta1, kind: PostgresCluster, spec: {users: [], customTLSSecret: {name: a}, customReplicationTLSSecret: {name: b}}}
  makes: [Service shop-primary, Service shop-replicas, Service shop-pods, Service shop-ha, Service shop-ha-config,
    Secret shop-pgbackrest, Secret shop-monitoring, Secret pgo-root-cacert,
    ServiceAccount shop-instance, ServiceAccount shop-pgbackrest, ServiceAccount shop-repohost,
    Role shop-instance, Role shop-pgbackrest, Role shop-repohost]
  not: [Service shop, Service shop-pgbouncer, Secret shop-cluster-cert, Secret shop-pguser-shop]
- about: a plain PostgresCluster
  maker: {apiVersion: postgres-operator.crunchydata.com/v1beta1, kind: PostgresCluster}
  besides: a PostgresCluster with its own certificates and no user
  makes: [Secret shop-cluster-cert, Secret shop-replication-cert, Secret shop-pguser-shop]
  not: [Secret shop-pguser-web]
- about: a PostgresCluster with a user, pgBouncer and pgAdmin
  maker: {apiVersion: postgres-operator.crunchydata.com/v1beta1, kind: PostgresCluster, spec: {users: [{name: web}], proxy: {pgBouncer: {}}, userInterface: {pgAdmin: {}}}}
  besides: a PostgresCluster with its own certificates and no user
  makes: [Secret shop-cluster-cert, Secret shop-replication-cert, Secret shop-pguser-web,
    Service shop-pgbouncer, Deployment shop-pgbouncer, Secret shop-pgbouncer, ConfigMap shop-pgbouncer,
    Service shop-pgadmin, StatefulSet shop-pgadmin]
  not: [Secret shop-pguser-shop]

# Strimzi.
- about: a Kafka with an internal listener
  maker: {apiVersion: kafka.strimzi.io/v1, kind: Kafka, spec: {kafka: {listeners: [{name: plain, port: 9092, type: internal}]}}}
  makes: [Service shop-kafka-bootstrap, Service shop-kafka-brokers, ServiceAccount shop-kafka,
    Secret shop-cluster-ca, Secret shop-cluster-ca-cert, Secret shop-clients-ca, Secret shop-clients-ca-cert, Secret shop-cluster-operator-certs]
  not: [Service shop-kafka, Service shop-kafka-plain-bootstrap, Deployment shop-entity-operator]
- about: a Kafka with an outside listener and all its components
  maker: {apiVersion: kafka.strimzi.io/v1, kind: Kafka, spec: {kafka: {listeners: [{name: edge, port: 9094, type: nodeport}]}, entityOperator: {}, kafkaExporter: {}, cruiseControl: {}}}
  besides: a Kafka with an internal listener
  makes: [Service shop-kafka-edge-bootstrap, Service shop-brokers-edge-0,
    Deployment shop-entity-operator, ServiceAccount shop-entity-operator, Deployment shop-kafka-exporter, ServiceAccount shop-kafka-exporter,
    Service shop-cruise-control, Deployment shop-cruise-control, ServiceAccount shop-cruise-control]
  not: [Service shop-brokers-0, Service shop-kafka-exporter, Service shop-kafka-external-bootstrap]
- about: a Kafka whose listener keeps the old names
  maker: {apiVersion: kafka.strimzi.io/v1, kind: Kafka, spec: {kafka: {listeners: [{name: external, port: 9094, type: loadbalancer}]}}}
  besides: a Kafka with an internal listener
  makes: [Service shop-kafka-external-bootstrap, Service shop-brokers-0, Service shop-brokers-external-0]
  not: [Service shop-brokers]
- about: a KafkaConnect
  maker: {apiVersion: kafka.strimzi.io/v1, kind: KafkaConnect}
  makes: [Service shop-connect-api, Service shop-connect, ServiceAccount shop-connect]
  not: [Service shop, ServiceAccount shop-connect-build]
- about: a KafkaConnect that builds its image
  maker: {apiVersion: kafka.strimzi.io/v1, kind: KafkaConnect, spec: {build: {plugins: []}}}
  besides: a KafkaConnect
  makes: [ServiceAccount shop-connect-build]
  not: [Service shop-connect-build]
- about: a KafkaUser with a certificate
  maker: {apiVersion: kafka.strimzi.io/v1, kind: KafkaUser, spec: {authentication: {type: tls}}}
  makes: [Secret shop]
  not: [Secret other/shop]
- about: a KafkaUser with a password
  maker: {apiVersion: kafka.strimzi.io/v1, kind: KafkaUser, spec: {authentication: {type: scram-sha-512}}}
  makes: [Secret shop]
  not: [ConfigMap shop]
- about: a KafkaUser whose certificate comes from elsewhere
  maker: {apiVersion: kafka.strimzi.io/v1, kind: KafkaUser, spec: {authentication: {type: tls-external}}}
  not: [Secret shop]

# Elastic Cloud on Kubernetes.
- about: an Elasticsearch without the user elastic
  maker: {apiVersion: elasticsearch.k8s.elastic.co/v1, kind: Elasticsearch, spec: {auth: {disableElasticUser: true}, nodeSets: [{name: data}]}}
  makes: [Service shop-es-http, Service shop-es-internal-http, Service shop-es-transport, Service shop-es-data, StatefulSet shop-es-data,
    Secret shop-es-data-es-config, Secret shop-es-data-es-transport-certs,
    Secret shop-es-http-certs-public, Secret shop-es-http-certs-internal, Secret shop-es-http-ca-internal,
    Secret shop-es-transport-certs-public, Secret shop-es-transport-ca-internal,
    Secret shop-es-internal-users, Secret shop-es-xpack-file-realm, Secret shop-es-remote-ca]
  not: [Secret shop-es-elastic-user, StatefulSet shop-es-master, Service shop-es-remote-cluster]
- about: an Elasticsearch that serves remote clusters
  maker: {apiVersion: elasticsearch.k8s.elastic.co/v1, kind: Elasticsearch, spec: {remoteClusterServer: {enabled: true}, nodeSets: [{name: data}]}}
  besides: an Elasticsearch without the user elastic
  makes: [Secret shop-es-elastic-user, Service shop-es-remote-cluster]
  keys: {Secret shop-es-elastic-user: [elastic]}
  not: [Service shop-es]
- about: a Kibana
  maker: {apiVersion: kibana.k8s.elastic.co/v1, kind: Kibana}
  makes: [Service shop-kb-http, Deployment shop-kb, Secret shop-kb-http-certs-public, Secret shop-kb-http-certs-internal, Secret shop-kb-http-ca-internal]
  not: [Service shop-kb]
- about: an ApmServer
  maker: {apiVersion: apm.k8s.elastic.co/v1, kind: ApmServer}
  makes: [Service shop-apm-http, Deployment shop-apm-server, Secret shop-apm-token,
    Secret shop-apm-http-certs-public, Secret shop-apm-http-certs-internal, Secret shop-apm-http-ca-internal]
  not: [Deployment shop-apm]
- about: an EnterpriseSearch
  maker: {apiVersion: enterprisesearch.k8s.elastic.co/v1, kind: EnterpriseSearch}
  makes: [Service shop-ent-http, Deployment shop-ent, Secret shop-ent-http-certs-public, Secret shop-ent-http-certs-internal, Secret shop-ent-http-ca-internal]
  not: [Service shop-ent]
- about: an Agent that serves a fleet
  maker: {apiVersion: agent.k8s.elastic.co/v1alpha1, kind: Agent, spec: {fleetServerEnabled: true, deployment: {}}}
  makes: [Service shop-agent-http, Deployment shop-agent, Secret shop-agent-http-certs-public, Secret shop-agent-http-certs-internal, Secret shop-agent-http-ca-internal]
  not: [DaemonSet shop-agent]
- about: an Agent on every node
  maker: {apiVersion: agent.k8s.elastic.co/v1alpha1, kind: Agent, spec: {daemonSet: {}}}
  makes: [DaemonSet shop-agent]
  not: [Service shop-agent-http]
- about: an Agent with state
  maker: {apiVersion: agent.k8s.elastic.co/v1alpha1, kind: Agent, spec: {statefulSet: {}}}
  makes: [StatefulSet shop-agent]
  not: [Deployment shop-agent]

# RabbitMQ.
- about: a RabbitmqCluster whose user comes from elsewhere
  maker: {apiVersion: rabbitmq.com/v1beta1, kind: RabbitmqCluster, spec: {secretBackend: {externalSecret: {name: mine}}}}
  makes: [Service shop, Service shop-nodes, StatefulSet shop-server, ServiceAccount shop-server, Role shop-peer-discovery,
    ConfigMap shop-server-conf, ConfigMap shop-plugins-conf, Secret shop-erlang-cookie]
  not: [Secret shop-default-user, ServiceAccount shop]
- about: a RabbitmqCluster
  maker: {apiVersion: rabbitmq.com/v1beta1, kind: RabbitmqCluster}
  besides: a RabbitmqCluster whose user comes from elsewhere
  makes: [Secret shop-default-user]
  not: [Service shop-server]

# Percona.
- about: a PerconaXtraDBCluster behind HAProxy
  maker: {apiVersion: pxc.percona.com/v1, kind: PerconaXtraDBCluster, spec: {haproxy: {enabled: true}, proxysql: {enabled: false}}}
  makes: [Service shop-pxc, StatefulSet shop-pxc, Service shop-pxc-unready, Service shop-haproxy, StatefulSet shop-haproxy, Service shop-haproxy-replicas,
    Secret shop-secrets, Secret internal-shop, Secret shop-ssl, Secret shop-ssl-internal]
  not: [Service shop-proxysql, Service shop-pxc-0]
- about: an exposed PerconaXtraDBCluster behind ProxySQL, which names its Secrets
  maker: {apiVersion: pxc.percona.com/v1, kind: PerconaXtraDBCluster, spec: {proxysql: {enabled: true}, pxc: {expose: {enabled: true}}, secretsName: users, sslSecretName: outer, sslInternalSecretName: inner}}
  makes: [Service shop-pxc, StatefulSet shop-pxc, Service shop-pxc-unready, Service shop-pxc-2,
    Service shop-proxysql, StatefulSet shop-proxysql, Service shop-proxysql-unready, Secret users, Secret internal-shop, Secret outer, Secret inner]
  not: [Service shop-haproxy, Secret shop-secrets]
- about: a PerconaServerMongoDB
  maker: {apiVersion: psmdb.percona.com/v1, kind: PerconaServerMongoDB, spec: {replsets: [{name: rs0}]}}
  makes: [Service shop-rs0, StatefulSet shop-rs0, Service shop-rs0-1, StatefulSet shop-rs0-arbiter,
    Secret percona-server-mongodb-users, Secret internal-shop-users, Secret shop-ssl, Secret shop-ssl-internal, Secret shop-mongodb-encryption-key, Secret shop-mongodb-keyfile]
  not: [Service shop-web, Service shop-mongos, Secret shop-custom-user-secret]
- about: a sharded PerconaServerMongoDB, which names its Secrets
  maker:
    apiVersion: psmdb.percona.com/v1
    kind: PerconaServerMongoDB
    spec:
      sharding: {enabled: true}
      users: [{name: web}]
      secrets: {users: users, ssl: outer, sslInternal: inner, encryptionKey: at-rest, keyFile: members}
  makes: [Service shop-cfg, StatefulSet shop-cfg, Service shop-cfg-0, Service shop-mongos, StatefulSet shop-mongos, Service shop-mongos-0,
    Secret users, Secret internal-shop-users, Secret shop-custom-user-secret, Secret outer, Secret inner, Secret at-rest, Secret members]
  not: [Secret percona-server-mongodb-users, Service shop-rs0]

# MariaDB.
- about: a MariaDB with no password and no TLS
  maker: {apiVersion: k8s.mariadb.com/v1alpha1, kind: MariaDB, spec: {rootEmptyPassword: true, tls: {enabled: false}}}
  makes: [Service shop, StatefulSet shop, Service shop-internal, ServiceAccount shop]
  not: [Service shop-primary, Service shop-metrics, Secret shop-root, Secret shop-password, Secret shop-ca]
- about: a replicated MariaDB with default names
  maker:
    apiVersion: k8s.mariadb.com/v1alpha1
    kind: MariaDB
    spec: {username: web, replication: {enabled: true}, metrics: {enabled: true}, connection: {}, primaryConnection: {}, secondaryConnection: {}}
  besides: a MariaDB with no password and no TLS
  makes: [Service shop-primary, Service shop-secondary, Service shop-metrics, Deployment shop-metrics,
    Secret shop-root, Secret shop-password, Secret shop-metrics-password, Secret shop-repl-password,
    Secret shop-ca, Secret shop-ca-bundle, Secret shop-server-cert, Secret shop-client-cert, Secret shop, Secret shop-primary, Secret shop-secondary]
  not: [Secret shop-root-password]
- about: a Galera MariaDB that names what it generates
  maker:
    apiVersion: k8s.mariadb.com/v1alpha1
    kind: MariaDB
    spec:
      galera: {enabled: true}
      tls: {enabled: false}
      serviceAccountName: database
      rootPasswordSecretKeyRef: {name: root, generate: true}
      passwordSecretKeyRef: {name: user, generate: true}
      metrics: {passwordSecretKeyRef: {name: exporter, generate: true}}
      replication: {replica: {replPasswordSecretKeyRef: {name: replica, generate: true}}}
      connection: {secretName: any}
      primaryConnection: {secretName: writer}
      secondaryConnection: {secretName: reader}
  makes: [Service shop, StatefulSet shop, Service shop-internal, Service shop-primary, Service shop-secondary, ServiceAccount database,
    Secret root, Secret user, Secret exporter, Secret replica, Secret any, Secret writer, Secret reader]
  not: [Secret shop-root, ServiceAccount shop]
- about: a MariaDB that is given its password
  maker: {apiVersion: k8s.mariadb.com/v1alpha1, kind: MariaDB, spec: {rootPasswordSecretKeyRef: {name: root}, tls: {enabled: false}}}
  besides: a MariaDB with no password and no TLS
  not: [Secret root]
- about: a Connection
  maker: {apiVersion: k8s.mariadb.com/v1alpha1, kind: Connection}
  makes: [Secret shop]
  not: [Service shop]
- about: a Connection that names its Secret
  maker: {apiVersion: k8s.mariadb.com/v1alpha1, kind: Connection, spec: {secretName: dsn}}
  makes: [Secret dsn]
  not: [Secret shop]

# MongoDB community operator.
- about: a MongoDBCommunity
  maker: {apiVersion: mongodbcommunity.mongodb.com/v1, kind: MongoDBCommunity, spec: {users: [{name: web, db: admin, scramCredentialsSecretName: web}]}}
  makes: [Service shop-svc, StatefulSet shop, StatefulSet shop-arb, Secret shop-admin-web, Secret web-scram-credentials]
  not: [Service shop, Secret shop-web]
- about: a MongoDBCommunity that names its Service and Secret
  maker:
    apiVersion: mongodbcommunity.mongodb.com/v1
    kind: MongoDBCommunity
    spec: {statefulSet: {spec: {serviceName: members}}, users: [{name: web, connectionStringSecretName: dsn, connectionStringSecretNamespace: apps}]}
  makes: [Service members, StatefulSet shop, StatefulSet shop-arb, Secret apps/dsn]
  not: [Service shop-svc, Secret dsn]
