detect:
  - name: not-sent
    severity: error
    pitfall: header-dropped
    mended-by: exec-hook
    versions: "<1.26"
    each: "['postStart', 'preStop'].filter(hook, hook in container.lifecycle)"
    define:
      request: container.lifecycle[item].httpGet
      lost: >-
        (size(request.?httpHeaders.orValue([])) > 0 ? ['without its headers'] : [])
        + (request.?scheme.orValue('') == 'HTTPS' ? ['as plain HTTP'] : [])
    when: has(container.lifecycle[item].httpGet) && size(lost) > 0
    at: container.lifecycle.${{ item }}.httpGet
    message: Before 1.26, the `${{ item }}` hook of `${{ container.name }}` is sent ${{ lost.join(' and ') }}.
    fix: Use an `exec` hook that makes the request itself.
