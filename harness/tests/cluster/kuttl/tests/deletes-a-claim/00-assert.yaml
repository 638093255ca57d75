apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: taker}
status: {phase: Bound}
