global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  # The dashboard and the alerts know the nodes by this name.
  - job_name: parlor
    authorization:
      # From `parlor admin key`.
      credentials_file: /run/secrets/parlor-key
    static_configs:
      - targets: ["node1:8080", "node2:8080"]
