#!/bin/sh
# Runs on a node, whose tools may be busybox's.
set -eu
disks=/var/disks
# Loop devices are the host's. Every node has a name for each of the first so many, so that none need be told of a disk.
known=256
[ ! -f /etc/kubernetes/admin.conf ] || export KUBECONFIG=/etc/kubernetes/admin.conf

# A node's /dev has only the devices that there were when it started.
show() {
  IFS=: read -r major minor < "/sys/class/block/$1/dev"
  mknod "/dev/$1" b "$major" "$minor" 2> /dev/null || [ -b "/dev/$1" ]
}

# attach FILE: sets `device`. Another cluster may take the free one first.
attach() {
  for _ in 0 1 2 3 4 5 6 7 8 9; do
    device=$(losetup -f | grep -o 'loop[0-9]*') && [ "${device#loop}" -lt $known ] &&
      show "$device" && losetup "/dev/$device" "$1" && return
  done
  return 1
}

# make_disk NAME BYTES: sets `device`.
make_disk() {
  truncate -s "$2" "$disks/$1" && attach "$disks/$1" || return 1
  # Detached while it is held open, the device frees itself when its holder dies, as with this node.
  exec 9< "/dev/$device"
  losetup -d "/dev/$device"
  setsid sleep 2147483647 < /dev/null > /dev/null 2>&1 &
  echo $! > "$disks/$1.holder"
  exec 9<&-
}

# Of a quantity as the API server writes it.
bytes() {
  case $1 in
    *m) echo 1 ;;
    *e*) printf '%.0f\n' "$1" ;;
    *k) numfmt --from=si "${1%k}K" ;;
    *) numfmt --from=auto "$1" ;;
  esac
}

# Prints a volume, by the variables that `provide` reads. It is either for a `claimant`, or of an `owner`.
volume() {
  # A smaller disk has no room for a file system's own needs. The class of a `disk` step ends in its size.
  size=$(bytes "$request")
  case $class in kubelore-*-disk-??????-*) least=${class##*-} ;; *) least=16777216 ;; esac
  if [ "$size" -lt "$least" ]; then size=$least request=$least; fi
  if [ -e /dev/disk/by-id/scsi-loop0 ] && [ "${modes#*Many}" = "$modes" ] && make_disk "$name" "$size"; then
    # A device's number is used again. Kubernetes tells volumes apart by all their ids, and finds them by the last.
    source="fc: {wwids: [$name, $device], fsType: ext4}"
  else
    source="hostPath: {path: $disks/$name.folder, type: DirectoryOrCreate}
  nodeAffinity: {required: {nodeSelectorTerms: [matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: ['${node:-worker}']}]]}}"
  fi
  cat << YAML
apiVersion: v1
kind: PersistentVolume
metadata:
  name: $name
  annotations: {pv.kubernetes.io/provisioned-by: kubelore/disk}
  ownerReferences: [${owner:-}]
spec:
  capacity: {storage: '$request'}
  accessModes: $modes
  volumeMode: $mode
  storageClassName: '$class'
  persistentVolumeReclaimPolicy: $policy
  claimRef: ${claimant:-null}
  $source
YAML
}

# follow TYPE FIELDS: a line for each object and each change. Each minute's new list is the next try of what has failed.
follow() {
  while sleep 0.1; do
    kubectl get "$1" --all-namespaces --watch --request-timeout=60s --output "jsonpath=$2{'\n'}" || sleep 1
  done
}

provide() {
  notes='.metadata.annotations.volume' site='kubernetes\.io'
  follow persistentvolumeclaims "{.metadata.uid}|{.metadata.namespace}|{.metadata.name}|{.spec.storageClassName}|\
{.spec.resources.requests.storage}|{.spec.accessModes}|{.spec.volumeMode}|{$notes\.$site/selected-node}|\
{$notes\.beta\.$site/storage-provisioner}{$notes\.$site/storage-provisioner}|\
{.spec.volumeName}{.spec.selector}{.spec.dataSource}{.metadata.deletionTimestamp}" |
    while IFS='|' read -r uid namespace claim class request modes mode node provisioner other; do
      name=pvc-$uid
      claimant="{apiVersion: v1, kind: PersistentVolumeClaim, namespace: '$namespace', name: '$claim', uid: '$uid'}"
      # An empty disk is no answer to a claim that asks for a certain one, or for a copy.
      case $other$provisioner in kubelore/disk*) ;; *) continue ;; esac
      [ ! -f "$disks/$name.made" ] || continue
      policy=$(kubectl get storageclass "$class" --output 'jsonpath={.reclaimPolicy}') || continue
      [ -f "$disks/$name.yaml" ] || volume > "$disks/$name.yaml"
      if kubectl create --validate=false --filename "$disks/$name.yaml"; then : > "$disks/$name.made"; fi
    done
}

reclaim() {
  follow persistentvolumes '{.metadata.name} {.status.phase}-{.spec.persistentVolumeReclaimPolicy}-{.metadata.deletionTimestamp}' |
    while read -r name state; do
      case $state in Released-Delete-* | Available-Delete-?*) ;; *) continue ;; esac
      [ -f "$disks/$name.yaml" ] || continue
      kubectl delete persistentvolume "$name" --ignore-not-found --wait=false || continue
      [ ! -f "$disks/$name.holder" ] || kill "$(cat "$disks/$name.holder")"
      rm -f "$disks/$name" "$disks/$name".*
    done
}

case $1 in
  missing)
    for tool in losetup mkfs.ext4 blkid numfmt; do command -v "$tool" > /dev/null || echo "$tool"; done
    # losetup names a free device that it may not be allowed to open, as under a rootless engine.
    truncate -s 1048576 /var/loop-probe
    if attach /var/loop-probe 2> /dev/null; then losetup -d "/dev/$device"; else echo 'loop devices'; fi
    rm /var/loop-probe
    ;;
  name)
    mkdir -p /dev/disk/by-id
    partitions=$(cat /sys/module/loop/parameters/max_part 2> /dev/null || echo 0)
    for number in $(seq 0 $((known - 1))); do
      mknod "/dev/disk/by-id/scsi-loop$number" b 7 $((number * (partitions + 1)))
    done
    ;;
  volume)
    name=$2 class=$2 owner=$3 request=1 modes='[ReadWriteOnce]' mode=Filesystem policy=Delete node=
    volume > "$disks/$name.yaml"
    cat "$disks/$name.yaml"
    ;;
  serve)
    mkdir -p $disks
    # They outlast this script, and whatever goes wrong with one claim.
    trap '' HUP
    set +e
    exec < /dev/null >> /var/log/disks.log 2>&1
    provide &
    reclaim &
    ;;
esac
