# For `promtool test rules`. Node a has the trouble. Node b is sound, or troubled too briefly.
rule_files: [../../deploy/monitoring/alerts.yml]
evaluation_interval: 15s

tests:
  - name: one node goes, and then the other
    interval: 1m
    input_series:
      - { series: 'up{job="parlor", instance="a"}', values: 0x9 }
      - { series: 'up{job="parlor", instance="b"}', values: 1 1 1 0 1 1 0x3 }
    promql_expr_test:
      - expr: ALERTS{alertstate="firing"}
        eval_time: 0m
    alert_rule_test:
      - alertname: ParlorNodeDown
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: warning, job: parlor, instance: a }
            exp_annotations: { summary: "a is down or frozen, or refuses the key." }
      - alertname: ParlorDown
        eval_time: 5m
      - alertname: ParlorDown
        eval_time: 7m
        exp_alerts: &nobody-answers
          - exp_labels: { severity: critical }
            exp_annotations: { summary: No node answers Prometheus. }

  - name: discovery finds no node
    interval: 1m
    alert_rule_test:
      - alertname: ParlorDown
        eval_time: 1m
        exp_alerts: *nobody-answers

  - name: the back ends are away
    interval: 1m
    input_series:
      - { series: 'parlor_backend_up{service="database", instance="a"}', values: 0x2 }
      - { series: 'parlor_backend_up{service="database", instance="b"}', values: 1 1 0 }
      - { series: 'parlor_backend_up{service="redis", instance="a"}', values: 0x2 }
      - { series: 'parlor_backend_up{service="redis", instance="b"}', values: 1 0 0 }
    alert_rule_test:
      - alertname: ParlorDatabaseDown
        eval_time: 2m
        exp_alerts:
          - exp_labels: { severity: critical, service: database, instance: a }
            exp_annotations: { summary: "a cannot reach the database, so no run can start." }
      - alertname: ParlorRedisDown
        eval_time: 2m
        exp_alerts:
          - exp_labels: { severity: warning, service: redis, instance: a }
            exp_annotations: { summary: "a cannot reach Redis, so standings are stale." }

  - name: moves are not saved
    interval: 15s
    input_series:
      - { series: 'parlor_journal_failures_total{instance="a"}', values: 0+1x16 }
      - { series: 'parlor_journal_failures_total{instance="b"}', values: 0x13 1x2 }
      - { series: 'parlor_journal_lag_seconds{instance="a"}', values: 6x16 }
      - { series: 'parlor_journal_lag_seconds{instance="b"}', values: 4x15 30 }
    alert_rule_test:
      - alertname: ParlorSavesFailing
        eval_time: 4m
        exp_alerts:
          - exp_labels: { severity: critical, instance: a }
            exp_annotations: { summary: "a fails to save moves. Is the database's disk full?" }
      - alertname: ParlorSavesLate
        eval_time: 4m
        exp_alerts:
          - exp_labels: { severity: warning, instance: a }
            exp_annotations: { summary: Moves wait over five seconds on a to be saved. }

  - name: a node is overloaded
    interval: 1m
    input_series:
      - { series: 'parlor_slow_readers_total{instance="a"}', values: 0+600x12 }
      - { series: 'parlor_slow_readers_total{instance="b"}', values: 0+30x12 }
    alert_rule_test:
      - alertname: ParlorReadersDropped
        eval_time: 9m
      - alertname: ParlorReadersDropped
        eval_time: 12m
        exp_alerts:
          - exp_labels: { severity: warning, instance: a }
            exp_annotations: { summary: "a drops over one slow reader a second. Is its network full?" }

  - name: players wait, on a node that froze for ten seconds and not on one that is quiet
    interval: 15s
    input_series:
      - { series: 'parlor_actions_total{instance="a"}', values: 0+15000x20 }
      - { series: 'parlor_slow_actions_total{instance="a"}', values: 0x8 10000x11 }
      - { series: 'parlor_actions_total{instance="b"}', values: 0+1x20 }
      - { series: 'parlor_slow_actions_total{instance="b"}', values: 0x8 1x11 }
      - { series: 'parlor_join_seconds_bucket{instance="a", le="2"}', values: 0+1x20 }
      - { series: 'parlor_join_seconds_bucket{instance="a", le="8"}', values: 0+9x20 }
      - { series: 'parlor_join_seconds_bucket{instance="a", le="+Inf"}', values: 0+9x20 }
      - { series: 'parlor_join_seconds_bucket{instance="b", le="2"}', values: 0+19x20 }
      - { series: 'parlor_join_seconds_bucket{instance="b", le="8"}', values: 0+20x20 }
      - { series: 'parlor_join_seconds_bucket{instance="b", le="+Inf"}', values: 0+20x20 }
      - { series: 'parlor_http_requests_total{route="/api/v1/me", status="200"}', values: 0+90x20 }
      - { series: 'parlor_http_requests_total{route="/api/v1/me", status="503"}', values: 0x8 30+30x11 }
    alert_rule_test:
      - { alertname: ParlorMovesSlow, eval_time: 2m }
      - alertname: ParlorMovesSlow
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: warning, instance: a }
            exp_annotations: { summary: "One move in a hundred waits over 250 ms on a, for the database or a freeze." }
      - alertname: ParlorJoinsSlow
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: warning, instance: a }
            exp_annotations: { summary: One run in ten takes a over three seconds to start. }
      - { alertname: ParlorRequestsFailing, eval_time: 2m }
      - alertname: ParlorRequestsFailing
        eval_time: 4m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: "One request in twenty fails. The nodes' logs have the cause." }

  - name: a node that cannot finish its work says so
    interval: 15s
    input_series:
      - { series: 'parlor_saving_up{instance="a"}', values: 0x20 }
      - { series: 'parlor_saving_up{instance="b"}', values: 1x20 }
      - { series: 'parlor_runs_set_aside{instance="a"}', values: 0x20 }
      - { series: 'parlor_runs_set_aside{instance="b"}', values: 1x20 }
      - { series: 'parlor_leaderboard_lag_seconds{instance="a"}', values: 5x20 }
      - { series: 'parlor_leaderboard_lag_seconds{instance="b"}', values: 40x20 }
    alert_rule_test:
      - alertname: ParlorCannotSave
        eval_time: 3m
        exp_alerts:
          - exp_labels: { instance: a, severity: critical }
            exp_annotations: { summary: "a cannot save. `parlor admin status` says why." }
      - alertname: ParlorRunsSetAside
        eval_time: 3m
        exp_alerts:
          - exp_labels: { instance: b, severity: warning }
            exp_annotations: { summary: "The database rejects some runs of b. Its log names them." }
      - alertname: ParlorLeaderboardsBehind
        eval_time: 3m
        exp_alerts:
          - exp_labels: { instance: b, severity: warning }
            exp_annotations: { summary: "Results do not reach the leaderboards from b." }

  - name: a report that waits for an hour is told once, however many nodes see it
    interval: 1m
    input_series:
      - { series: 'parlor_moderation_queue{instance="a",kind="name"}', values: 0x9 1x70 }
      - { series: 'parlor_moderation_queue{instance="b",kind="name"}', values: 0x9 1x70 }
    alert_rule_test:
      - { alertname: ParlorModerationWaiting, eval_time: 65m, exp_alerts: [] }
      - alertname: ParlorModerationWaiting
        eval_time: 75m
        exp_alerts:
          - exp_labels: { severity: info }
            exp_annotations: { summary: "Reports or held runs wait for a moderator, at /admin." }
