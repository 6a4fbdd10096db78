#!/usr/bin/env bash
# What node.py runs inside its namespaces. Every server ends with this shell, which is their process 1.
set -eu
export PATH="$PWD/bin:/usr/sbin:/usr/bin:/sbin:/bin" HOME="$PWD" KUBECONFIG="$PWD/kubeconfig"
mount --make-rshared /
for folder in /run /var/log /var/lib /opt; do mount -t tmpfs none "$folder"; done
ip link set lo up
ip link add node0 type bridge
ip address add 10.99.0.1/24 dev node0
ip link set node0 up

openssl req -x509 -newkey rsa:2048 -nodes -keyout key -out crt -subj /CN=lab -addext subjectAltName=IP:127.0.0.1 2>/dev/null
token=$(openssl rand -hex 16)
echo "$token,admin,admin,system:masters" >tokens
cat >kubeconfig <<YAML
apiVersion: v1
kind: Config
clusters: [{name: lab, cluster: {server: "https://127.0.0.1:6443", certificate-authority: $PWD/crt}}]
users: [{name: lab, user: {token: "$token"}}]
contexts: [{name: lab, context: {cluster: lab, user: lab}}]
current-context: lab
YAML
mkdir cni
echo '{"cniVersion": "1.0.0", "name": "lab", "plugins": [{"type": "bridge", "bridge": "cni0", "isGateway": true,
  "ipam": {"type": "host-local", "subnet": "10.98.0.0/24"}}]}' >cni/lab.conflist
cat >containerd.toml <<TOML
version = 2
root = "$PWD/containerd"
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "lab.test/base:1"
disable_cgroup = true
disable_apparmor = true
disable_hugetlb_controller = true
restrict_oom_score_adj = true
cni = {bin_dir = "$PWD/plugins", conf_dir = "$PWD/cni"}
TOML
cat >kubelet.yaml <<YAML
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
featureGates: {KubeletInUserNamespace: true}
cgroupsPerQOS: false
enforceNodeAllocatable: []
failSwapOn: false
localStorageCapacityIsolation: false
imageGCHighThresholdPercent: 100
evictionHard: {memory.available: 1Mi}
makeIPTablesUtilChains: false
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
resolvConf: ""
authentication: {webhook: {enabled: false}, anonymous: {enabled: true}}
authorization: {mode: AlwaysAllow}
YAML

etcd >etcd.log 2>&1 &
containerd --config containerd.toml >containerd.log 2>&1 &
kube-apiserver --etcd-servers=http://127.0.0.1:2379 --bind-address=127.0.0.1 --advertise-address=10.99.0.1 \
  --endpoint-reconciler-type=none --service-cluster-ip-range=127.1.0.0/24 --kubelet-preferred-address-types=InternalIP \
  --tls-cert-file=crt --tls-private-key-file=key --token-auth-file=tokens --disable-admission-plugins=ServiceAccount \
  --service-account-issuer=https://lab.test --service-account-key-file=key --service-account-signing-key-file=key >apiserver.log 2>&1 &
timeout 120 sh -c 'until kubectl get --raw /readyz; do sleep 1; done' >/dev/null 2>&1
ctr --namespace k8s.io images import image.tar >/dev/null
kubelet --config kubelet.yaml --kubeconfig kubeconfig --node-ip 10.99.0.1 --hostname-override node >kubelet.log 2>&1 &
for server in kube-controller-manager kube-scheduler; do
  "$server" --kubeconfig kubeconfig --leader-elect=false --secure-port 0 >"$server.log" 2>&1 &
done
timeout 120 sh -c 'until kubectl wait --for=condition=Ready node/node; do sleep 1; done' >/dev/null 2>&1
touch ready
cat >/dev/null
