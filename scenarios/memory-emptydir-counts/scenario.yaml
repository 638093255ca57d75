# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: Files in a memory-backed emptyDir count against the container's memory limit
tags: [resources, storage]
level: intermediate
highlight: [emptyDir, limits]
symptoms:
  - OOMKilled
keywords: >-
  OOM killed, out of memory after writing to /dev/shm, /tmp, a ramdisk or shared memory; every restart dies
  the same way; usage keeps growing; shmem rss heap cgroup working_set leak scratch uploads buffer spool
  pytorch dataloader chrome selenium postgres crashloopbackoff inmemory accounting download temp
about: |
  **What you see.** A container is OOMKilled, with exit code 137, although its process uses little
  memory. It had been writing temporary files, a cache or `/dev/shm`.

  **Why.** An emptyDir with `medium: Memory` is a tmpfs. Its files are RAM, charged to the container
  that wrote them, and the kernel cannot reclaim them. They also outlast a restart of that container.

  **What to do.** Put large files on an ordinary emptyDir. Or set a `sizeLimit` well under the memory
  limit: from 1.22 that is the size of the tmpfs, so a write fails before the container is killed.
sources:
  - https://github.com/kubernetes/kubernetes/issues/128339

needs: {pod-security: baseline}
within: 3m
watch:
  pod: pod/app
define:
  exit_code: pod.status.containerStatuses[0].state.terminated.exitCode
  killed: exit_code == 137

x-steps:
  - &ends
    eventually: exit_code >= 0
    ask: The program needs one MiB of memory, has 64, and writes a file of 80. How does it end?
    say: The container has ended.

cases:
  - name: killed-by-its-files
    title: Writing a large file gets the container killed
    role: pitfall
    steps:
      - kubectl: apply -f ../../manifests/memory-emptydir-counts/in-memory.yaml
      - *ends
      - kubectl: get pod app
      - expect: killed
        say: It is killed for want of memory.

  - name: on-disk
    title: On an ordinary emptyDir the file is written
    role: fix
    steps:
      - kubectl: apply -f ../../manifests/memory-emptydir-counts/on-disk.yaml
      - *ends
      - expect: "!killed && exit_code == 0"
        say: It succeeds.

  - name: size-limit
    title: With a sizeLimit, the write fails instead
    role: fix
    versions: ">=1.22"
    steps:
      - kubectl: apply -f ../../manifests/memory-emptydir-counts/size-limit.yaml
      - *ends
      - kubectl: logs app
        until: result.stdout.contains('No space left on device')
      - expect: "!killed"
        say: It gets an error that it can handle.

  - name: by-version
    title: Until 1.21 a sizeLimit does not stop the write
    steps:
      - kubectl: apply -f ../../manifests/memory-emptydir-counts/size-limit.yaml
      - *ends
      - record: {killed in spite of sizeLimit: killed}
      - expect: killed == (version.minor < 22)
        say: The tmpfs has that size only from 1.22.
