apiVersion: v1
kind: Service
metadata:
  name: parlor
spec:
  selector: { app: parlor }
  ports:
    - { name: http, port: 80, targetPort: http }
