#!/bin/bash
# Runs on a node of kind's, or for `pack` in a container of the later node image. $2 is that version's folder.
set -euo pipefail
cd "$2"
export CONTAINERD_NAMESPACE=k8s.io

# from_layers ARCHIVE PROGRAM...: an image built from packages has kept only its unpacked layers.
from_layers() {
  local archive=$PWD/$1 layer names=() program
  shift
  layer=$(ls /kind/layers/*/usr/local/bin/"$1")
  # The cluster keeps the registry that it started with until kubeadm moves it on.
  for program; do names+=({k8s.gcr.io,registry.k8s.io}/"$program:$(< /kind/version)"); done
  (cd "$(mktemp -d)" && tar -cf layer.tar -C "${layer%/usr/*}" . && image-archive '' "${names[@]}" > "$archive")
}

# from_store ARCHIVE PATTERN
from_store() {
  ctr images list --quiet | grep -E "/($2)[^/@]*:" | xargs ctr images export "$1"
}

# From containerd 2.1.1, ctr does not wait for the socket.
start_containerd() {
  local own
  own=$(mktemp -d)
  printf 'version = 2\ndisabled_plugins = ["io.containerd.grpc.v1.cri"]\n' > "$own/config.toml"
  containerd --config "$own/config.toml" --log-level error > "$own/log" 2>&1 &
  until ctr version > /dev/null 2> "$own/refusal"; do
    if ! kill -0 $! 2> /dev/null || [ "$SECONDS" -ge 90 ]; then
      echo 'containerd does not answer:' | cat - "$own/refusal" "$own/log" >&2
      return 1
    fi
    sleep 0.1
  done
}

case $1 in
  pack)
    cp /usr/bin/{kubeadm,kubelet,kubectl} /kind/version .
    if [ -d /kind/layers ]; then
      from_layers control-plane.tar kube-{apiserver,controller-manager,scheduler}
      from_layers any-node.tar kube-proxy
    else
      start_containerd
      from_store control-plane.tar 'kube-apiserver|kube-controller-manager|kube-scheduler|etcd'
      from_store any-node.tar 'kube-proxy|coredns'
    fi
    ;;
  load) ctr images import "$3.tar" ;;
  apply)
    install kubeadm /usr/bin/
    # Before 1.31 kubeadm insists on crictl, only to pull the images that `load` has brought.
    if ! command -v crictl > /dev/null; then
      PATH=$(mktemp -d):$PATH
      ln -s /bin/true "${PATH%%:*}/crictl"
    fi
    # Nodes built from packages all have one etcd and one CoreDNS. From 1.32 kubeadm would put its own in the place
    # of that CoreDNS, on a cluster that was made before 1.31 and so has no note of having skipped it.
    kept=()
    if [ -d /kind/layers ]; then
      kept+=(--etcd-upgrade=false)
      [ "$(cut -d. -f2 version)" -lt 32 ] || kept+=(--skip-phases=addon/coredns)
    fi
    # A node in a container never passes the checks of a machine.
    kubeadm upgrade apply "$(< version)" --force --ignore-preflight-errors=all "${kept[@]}"
    ;;
  node)
    install kubeadm /usr/bin/
    kubeadm upgrade node --skip-phases=preflight
    ;;
  kubelet)
    install kubelet kubectl /usr/bin/
    cp version /kind/version
    systemctl restart kubelet
    ;;
esac
