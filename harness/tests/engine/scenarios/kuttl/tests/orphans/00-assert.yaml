apiVersion: v1
kind: Pod
metadata: {labels: {job-name: once}}
