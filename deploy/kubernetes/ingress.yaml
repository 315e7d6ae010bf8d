# Put in your name, twice, and a class from `kubectl get ingressclass`.
# The secret parlor-tls holds its certificate.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: parlor
spec:
  ingressClassName: nginx
  tls:
    - { hosts: [parlor.example.org], secretName: parlor-tls }
  rules:
    - host: parlor.example.org
      http:
        paths:
          - path: /metrics
            pathType: Exact
            backend: { service: { name: parlor-nowhere, port: { name: http } } }
          - path: /
            pathType: Prefix
            backend: { service: { name: parlor, port: { name: http } } }
---
# An Ingress cannot refuse a path, so /metrics goes to a service with no pods.
apiVersion: v1
kind: Service
metadata:
  name: parlor-nowhere
spec:
  ports:
    - { name: http, port: 80 }
