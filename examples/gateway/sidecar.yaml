# The gateway beside an application, in one Kubernetes pod. This file has not been run.
# First: kubectl create secret generic outsize --from-literal=token="$(openssl rand -hex 16)"
apiVersion: v1
kind: Pod
metadata:
  name: app
spec:
  serviceAccountName: app # Its role needs the application's policy for Outsize.
  terminationGracePeriodSeconds: 90
  initContainers:
    # As a sidecar, it starts before the application and stops after it.
    - name: outsize
      image: outsize
      restartPolicy: Always
      args: [serve, --bucket, my-bucket, --region, us-east-1]
      env:
        - name: OUTSIZE_TOKEN
          valueFrom: { secretKeyRef: { name: outsize, key: token } }
      resources:
        limits: { memory: 1Gi }
      # Kubernetes's own HTTP probes come from outside the pod, and can't reach loopback.
      startupProbe:
        exec: { command: [curl, -fsS, "http://127.0.0.1:8470/health"] }
        periodSeconds: 1
        failureThreshold: 30
  containers:
    - name: app
      image: my-app
      env:
        - name: OUTSIZE_TOKEN
          valueFrom: { secretKeyRef: { name: outsize, key: token } }
        - { name: AWS_ENDPOINT_URL_DYNAMODB, value: "http://127.0.0.1:8470/$(OUTSIZE_TOKEN)" }
        - { name: AWS_REGION, value: us-east-1 }
