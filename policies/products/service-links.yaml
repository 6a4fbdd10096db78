version: 1
products:
  - name: osixia-openldap
    source: >-
      Read: osixia/docker-openldap (635034a), whose start script builds its URLs from these variables since v1.4.0.
    when: {image: osixia/openldap, not: {versions: "<1.4.0"}}
    portVariables: [LDAP_PORT, LDAPS_PORT]

  - name: confluent-kafka
    source: >-
      Read: confluentinc/kafka-images, kafka/include/etc/confluent/docker/configure (04b9b1b), which exits if
      one of these is set.
    when: {image: confluentinc/cp-kafka, not: {command: [sh, bash]}}
    portVariables: [KAFKA_PORT, KAFKA_ADVERTISED_PORT]

  - name: confluent-schema-registry
    source: >-
      Read: confluentinc/schema-registry-images, schema-registry/include/etc/confluent/docker/configure (12a7197),
      which exits if this is set.
    when: {image: confluentinc/cp-schema-registry, not: {command: [sh, bash]}}
    portVariables: [SCHEMA_REGISTRY_PORT]
