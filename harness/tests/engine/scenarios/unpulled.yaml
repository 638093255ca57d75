format: 2
title: An image that cannot be had
watch: {pod: pod/app}
cases:
  - name: needs-the-program
    steps:
      - kubectl: run app --image=registry.kubelore.test/absent
      # Not by its whole name, which would make the scenario one about the pull.
      - eventually: pod.status.containerStatuses[0].state.waiting.reason.contains('Pull')
      - expect: running(pod)
