apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [deployment.yaml, disruption-budget.yaml, service.yaml, ingress.yaml]
images:
  # Where you pushed the image.
  - { name: parlor, newName: images.example.org/parlor, newTag: 0.1.0 }
