set -ex
echo "told $(kubectl get secret vault -n "$VAULT" -o go-template='{{.data.a | base64decode}}')"
