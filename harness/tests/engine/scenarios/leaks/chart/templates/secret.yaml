{{- $motto := index .Values "motto" }}
{{- fail (printf "the motto %s is too short for %s" $motto .Values.image) }}
apiVersion: v1
kind: Secret
metadata: {name: shop}
stringData: {motto: {{ $motto }} }
