# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: From 1.22, the edit and admin roles cannot write Endpoints
tags: [security, network, upgrade]
level: advanced
highlight: [roleRef, endpoints]
symptoms:
  - cannot create resource "endpoints"
keywords: >-
  namespace admin or editor cannot create, update or patch endpoints, endpointslices; attempting to grant RBAC
  permissions not currently held; leader election; external service; clusterrole rolebinding aggregate tenant
  developer selectorless manual ip resourcelock acquire leaderelection provisioner nfs patroni apigroups verbs
  denied helm user
about: |
  **What you see.** A deploy that makes a Service without a selector, for a database outside, is
  forbidden on a new cluster. So is an operator that keeps its leader lock in Endpoints. Both work on an
  older cluster, even after its upgrade.

  **Why.** Whoever writes Endpoints can send a load balancer's traffic to another namespace's pods
  (CVE-2021-25740). So from 1.22 the built-in roles `edit` and `admin` no longer grant it. An upgrade
  never takes rules away, so only new clusters differ.

  **What to do.** Grant it to those who need it, in a Role of their own.
sources:
  - https://github.com/kubernetes/kubernetes/pull/103704

within: 3m
define:
  allowed: created.code == 0

x-steps:
  - &create
    kubectl: create -f ../../manifests/edit-role-loses-endpoints/endpoints.yaml --as=deployer
    may-fail: true
    as: created

setup:
  - kubectl: apply -f ../../manifests/edit-role-loses-endpoints/edit.yaml
  - kubectl: get services --as=deployer
    may-fail: true
    until: result.code == 0
    say: The deployer has the built-in role edit.

cases:
  - name: forbidden
    title: An editor cannot create Endpoints
    role: pitfall
    versions: ">=1.22"
    steps:
      - <<: *create
        ask: May it create the Endpoints of an outside database?
      - expect: "!allowed && created.stderr.contains('forbidden')"
        say: It may not.

  - name: by-version
    title: An editor can until 1.21
    steps:
      - *create
      - record: {edit may write Endpoints: allowed}
      - expect: allowed == (version.minor < 22)
        say: The role has that right until 1.21.

  - name: own-role
    title: A Role of its own grants it on every version
    role: fix
    steps:
      - kubectl: apply -f ../../manifests/edit-role-loses-endpoints/endpoints-role.yaml
      - <<: *create
        until: result.code == 0
      - expect: allowed
        say: The Endpoints are created.
