apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: parlor
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: parlor }
