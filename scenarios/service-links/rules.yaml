detect:
  - name: port-variable
    severity: warning
    # Many programs read a variable named after themselves, but only the program can tell.
    note-when: "!(item in read) || sources.exists(s, s.object == null)"
    pitfall: port-becomes-a-url
    mended-by: [no-service-links, set-it-yourself]
    kinds: Workload
    define:
      script: (container.command + container.args).map(word, string(word)).join('\n')
      read: >-
        script.findAll(r'\$[{(]?[A-Z][A-Z0-9_]*_PORT\b').map(text, text.find('[A-Z].*'))
      program: container.?image.orValue('').split('@')[0].find('[^/]*$').split(':')[0]
      service: objects.Service[item.substring(0, size(item) - 5).lowerAscii().replace('_', '-')]
      sources: >-
        container.envFrom.map(from, {'prefix': from.prefix, 'object': has(from.configMapRef)
        ? objects.ConfigMap[?from.configMapRef.name].orValue(null)
        : objects.Secret[?from.secretRef.name].orValue(null)})
      is_set: >-
        container.env.exists(e, e.name == item) || sources.exists(s, s.object != null
        && ['data', 'stringData'].exists(part, s.object[?part].orValue({}).exists(key, s.prefix + key == item)))
      # A script may assign the variable, or take the URL apart.
      is_handled: >-
        script.findAll(r'(?m)(^|[\s;])' + item + r'=\S*').exists(text, !text.matches(r'=.*\$\{?' + item))
        || script.matches(r'\$\{' + item + '[#%/]')
    each: >-
      (read + (program in objects.Service ? [program.upperAscii().replace('-', '_') + '_PORT'] : [])).distinct()
    when: >-
      service.spec.type != 'ExternalName' && service.spec.?clusterIP.orValue('') != 'None'
      && pod.spec.enableServiceLinks && !is_set && !is_handled
    message: >-
      The Service `${{ service.metadata.name }}` sets `${{ item }}` to a URL, `tcp://ADDRESS:PORT`, in the container
      `${{ container.name }}`${{ item in read ? ', whose command reads it' : '' }}. If the program expects a number
      there, it fails whenever it starts after the Service.
    fix: "Set `enableServiceLinks: false` in the pod, or set `${{ item }}` yourself."
    patch:
      pod.spec.enableServiceLinks: false
    proof:
      with: "[service]"
      vars: {variable: item, reader: container.name}
      change:
        container.command: [/bin/sh, -c, 'echo "is [$${{ item }}]"; trap exit TERM; sleep 3600 & wait']
      watch: {pods: pods}
      setup:
        - kubectl: apply -f ${{ others }}
        - kubectl: apply -f ${{ manifest }}
        - kubectl: create job trial --from=${{ target }}
          may-fail: true
        - eventually: pods.exists(p, has(p.spec.nodeName))
        - kubectl: logs ${{ pods.filter(p, has(p.spec.nodeName))[0].metadata.name }} -c ${{ reader }}
          may-fail: true
          until: result.stdout.contains('is [')
          as: printed
      pitfall:
        - expect: printed.stdout.contains('is [tcp://') || printed.stdout.contains('is [udp://')
          say: In the container, ${{ variable }} is a URL.
      fix:
        - expect: printed.stdout.contains('is []')
          say: ${{ variable }} is not set.
