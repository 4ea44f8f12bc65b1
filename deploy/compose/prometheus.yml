global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  # The alerts and the dashboard select this job by name.
  - job_name: pairingd
    static_configs:
      - targets: ["pairingd-1:9464", "pairingd-2:9464"]
  - job_name: haproxy
    static_configs:
      - targets: ["haproxy:8405"]
