# For "promtool test rules". Each alert is shown silent, and then firing.
rule_files: [../../../../docs/deploy/sporf-alerts.yml]
evaluation_interval: 1m
tests:
  - interval: 1m
    input_series:
      - series: sporf_watch_checks_total{url="https://shop.example/",verdict="rejected"}
        values: 0 0 0 1+0x20
      - series: sporf_watch_checks_total{url="https://shop.example/",verdict="sealed"}
        values: 0+2x23
    alert_rule_test:
      - { eval_time: 2m, alertname: SporfRejected }
      - eval_time: 3m
        alertname: SporfRejected
        exp_alerts:
          - exp_labels: { severity: critical, url: "https://shop.example/", verdict: rejected }
            exp_annotations: { summary: "A response from https://shop.example/ was rejected. The output of watch says why." }
      - { eval_time: 15m, alertname: SporfRejected }

  - interval: 1m
    input_series:
      - series: sporf_watch_sealed{url="https://shop.example/"}
        values: 1 0 0 1 0+0x6 stale
      - series: sporf_watch_policy_remaining_seconds
        values: 86520-60x10
    alert_rule_test:
      - { eval_time: 8m, alertname: SporfNotSealed }
      - eval_time: 9m
        alertname: SporfNotSealed
        exp_alerts:
          - exp_labels: { severity: critical, url: "https://shop.example/" }
            exp_annotations: { summary: "No response from https://shop.example/ has been sealed for five minutes." }
      - { eval_time: 2m, alertname: SporfPolicyExpiring }
      - eval_time: 3m
        alertname: SporfPolicyExpiring
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "The signed policy expires within a day. Sign it again." }
      - { eval_time: 15m, alertname: SporfWatchAbsent }
      - eval_time: 16m
        alertname: SporfWatchAbsent
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "No watch is reporting." }
