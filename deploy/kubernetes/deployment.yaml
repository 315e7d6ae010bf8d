apiVersion: apps/v1
kind: Deployment
metadata:
  name: parlor
spec:
  replicas: 2
  minReadySeconds: 5
  strategy:
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 }
  selector:
    matchLabels: { app: parlor }
  template:
    metadata:
      labels: { app: parlor }
    spec:
      # Ten seconds of preStop, and at most 29 to close sockets and save.
      terminationGracePeriodSeconds: 45
      automountServiceAccountToken: false
      # They would be PARLOR_* variables, like the settings.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app: parlor }
      containers:
        - name: parlor
          image: parlor
          ports:
            - { name: http, containerPort: 8080 }
          env:
            - name: PARLOR_DATABASE_URL
              valueFrom: { secretKeyRef: { name: parlor, key: database-url } }
            - name: PARLOR_REDIS_URL
              valueFrom: { secretKeyRef: { name: parlor, key: redis-url } }
            - name: PARLOR_OPERATOR_TOKEN
              valueFrom: { secretKeyRef: { name: parlor, key: operator-token } }
            # The network of your ingress controller's pods.
            - { name: PARLOR_TRUSTED_PROXY, value: 10.0.0.0/8 }
            - { name: PARLOR_LOG_FORMAT, value: json }
          # A node answers only once it has migrated the database.
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 150
          # Not /readyz: to restart a node that has lost the database would drop unsaved moves.
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
          # A full node still has pages and sockets to serve to the players whom it has.
          readinessProbe:
            httpGet: { path: "/readyz?even_if_full=1", port: http }
            periodSeconds: 5
            timeoutSeconds: 5
          lifecycle:
            # The ingress must stop sending players here before they are told to reconnect.
            preStop:
              exec: { command: [sleep, "10"] }
          resources:
            requests: { cpu: 250m, memory: 256Mi }
            limits: { memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
