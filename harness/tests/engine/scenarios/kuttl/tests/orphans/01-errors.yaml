apiVersion: v1
kind: Pod
metadata: {ownerReferences: [{name: once}]}
