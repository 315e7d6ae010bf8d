global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  # The dashboard and the alerts know the nodes by this name.
  - job_name: parlor
    authorization:
      credentials_file: /run/secrets/operator-token
    static_configs:
      - targets: ["node1:8080", "node2:8080"]
