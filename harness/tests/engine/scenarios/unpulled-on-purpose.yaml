format: 2
title: An image that is missing on purpose
watch: {pod: pod/app}
cases:
  - name: is-about-the-pull
    steps:
      - kubectl: run app --image=registry.kubelore.test/absent
      - eventually: pod.status.containerStatuses[0].state.waiting.reason in ['ErrImagePull', 'ImagePullBackOff']
      - expect: running(pod)
