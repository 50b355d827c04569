# Prometheus rules for the metrics of `watch`.
groups:
  - name: sporf
    rules:
      # By the counter, since one bad node behind a load balancer shows only in some checks.
      - alert: SporfRejected
        expr: increase(sporf_watch_checks_total{verdict="rejected"}[10m]) > 0
        labels: { severity: critical }
        annotations:
          summary: "A response from {{ $labels.url }} was rejected. The output of watch says why."

      - alert: SporfNotSealed
        expr: sporf_watch_sealed == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "No response from {{ $labels.url }} has been sealed for five minutes."

      - alert: SporfPolicyExpiring
        expr: sporf_watch_policy_remaining_seconds < 24 * 3600
        labels: { severity: warning }
        annotations:
          summary: "The signed policy expires within a day. Sign it again."

      - alert: SporfWatchAbsent
        expr: absent(sporf_watch_sealed)
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "No watch is reporting."
