format: 2
title: A case that handles secrets in every way, and fails
watch:
  secret: secret/typed
  pods: pods
cases:
  - name: careless
    steps:
      - kubectl: create secret generic typed --from-literal=password=marmalade-1
      - kubectl: apply -f -
        stdin: {apiVersion: v1, kind: Secret, metadata: {name: sent}, stringData: {password: marmalade-2}}
      - kubectl: get secrets -o yaml
      - kubectl: create token default
      - kubectl: create -f -
        stdin:
          apiVersion: v1
          kind: Pod
          metadata: {name: reader}
          spec:
            containers:
              - name: reader
                image: busybox:1.37
                command: [sh, -c, "echo told $password; sleep 600"]
                envFrom: [{secretRef: {name: sent}}]
      - {eventually: "ready(pods[0])", within: 3m}
      - {kubectl: logs reader, until: result.stdout.contains('told')}
      - kubectl: exec reader -- cat /var/run/secrets/kubernetes.io/serviceaccount/token
      - record: {whole: secret, part: secret.data.password}
      - expect: secret.data.password == 'wrong'
  - name: declared
    vars-from-env: {phrase: PHRASE}
    vars: {pin: 0}
    secret-vars: [phrase, pin]
    watch: {plain: configmap/plain}
    steps:
      - kubectl: create configmap plain --from-literal=phrase=${{ phrase }}
        say: It is ${{ phrase }}.
      - expect: plain.data.phrase == phrase && phrase.startsWith("it's")
      - {kubectl: get configmap plain -o yaml, until: result.code == 0}
      - kubectl: get configmap plain -o json
      - record: {line: "phrase.split('\\n')[1]"}
      - measure: {pin: pin}
      - expect: plain.data.phrase == 'wrong'
  - name: too-early
    vars: {later: unset}
    steps:
      - expect: later == 'wrong'
      - kubectl: create secret generic typed --from-literal=password=${{ later }}
