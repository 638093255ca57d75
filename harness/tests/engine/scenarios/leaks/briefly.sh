set -e
echo "told quince-3, which is true"
kubectl create secret generic brief --from-literal=a=quince-3
kubectl delete secret brief
