# Each rule is a measure compared with a number, so that a test can require data of the measure.
groups:
  - name: parlor
    rules:
      - alert: ParlorDown
        expr: (sum(up{job="parlor"}) or vector(0)) == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: No node answers Prometheus.

      - alert: ParlorNodeDown
        expr: up{job="parlor"} == 0
        for: 30s
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} is down or frozen, or refuses the key."

      - alert: ParlorDatabaseDown
        expr: parlor_backend_up{service="database"} == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} cannot reach the database, so no run can start."

      - alert: ParlorRedisDown
        expr: parlor_backend_up{service="redis"} == 0
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} cannot reach Redis, so standings are stale."

      - alert: ParlorSavesFailing
        expr: rate(parlor_journal_failures_total[1m]) > 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} fails to save moves. Is the database's disk full?"

      - alert: ParlorCannotSave
        expr: parlor_saving_up == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} cannot save. `parlor admin status` says why."

      - alert: ParlorRunsSetAside
        expr: parlor_runs_set_aside > 0
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "The database rejects some runs of {{ $labels.instance }}. Its log names them."

      - alert: ParlorLeaderboardsBehind
        expr: parlor_leaderboard_lag_seconds > 30
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "Results do not reach the leaderboards from {{ $labels.instance }}."

      - alert: ParlorSavesLate
        expr: parlor_journal_lag_seconds > 5
        for: 30s
        labels: { severity: warning }
        annotations:
          summary: "Moves wait over five seconds on {{ $labels.instance }} to be saved."

      # On a quiet node, one slow action is not enough.
      - alert: ParlorMovesSlow
        expr: increase(parlor_slow_actions_total[2m]) / clamp_min(increase(parlor_actions_total[2m]), 300) > 0.01
        for: 30s
        labels: { severity: warning }
        annotations:
          summary: "One move in a hundred waits over 250 ms on {{ $labels.instance }}, for the database or a freeze."

      - alert: ParlorJoinsSlow
        expr: histogram_quantile(0.9, sum by (instance, le) (rate(parlor_join_seconds_bucket[2m]))) > 3
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: "One run in ten takes {{ $labels.instance }} over three seconds to start."

      - alert: ParlorRequestsFailing
        expr: (sum(increase(parlor_http_requests_total{route=~"/api/.*", status=~"5.."}[2m])) or vector(0)) / clamp_min(sum(increase(parlor_http_requests_total{route=~"/api/.*"}[2m])), 60) > 0.05
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: One request in twenty fails. The nodes' logs have the cause.

      - alert: ParlorReadersDropped
        expr: rate(parlor_slow_readers_total[5m]) > 1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} drops over one slow reader a second. Is its network full?"

      - alert: ParlorModerationWaiting
        expr: sum(max by (kind) (parlor_moderation_queue)) > 0
        for: 1h
        labels: { severity: info }
        annotations:
          summary: "Reports or held runs wait for a moderator, at /admin."
