# Prometheus rules for the job "pulsegate".
groups:
  - name: pulsegate
    rules:
      - alert: PulsegateDown
        expr: up{job="pulsegate"} == 0 or pulsegate_logic_up == 0
        for: 1m
        labels: { severity: page }
        annotations: { summary: "The server or its logic does not answer. Read its log." }
      - alert: PulsegateUnhealthy
        expr: pulsegate_problems > 0
        for: 1m
        labels: { severity: page }
        annotations: { summary: "The disk, the database or a room has failed. /healthz says which." }
      - alert: PulsegateClusterIsOutOfOrder
        expr: pulsegate_cluster_in_order == 0
        for: 1m
        labels: { severity: page }
        annotations: { summary: "NATS is away, slow or full, or no node takes matches. /healthz says which." }
      - alert: PulsegateLogsAreRefused
        expr: rate(pulsegate_cluster_failed_appends_total[1m]) > 0
        for: 2m
        labels: { severity: page }
        annotations: { summary: "Matches are unprotected, and their results wait. Look at the stream PULSEGATE." }
      - alert: PulsegateRestarting
        expr: changes(pulsegate_start_time_seconds[15m]) > 2
        labels: { severity: page }
        annotations: { summary: "The process keeps ending. Read its log." }
      - alert: PulsegateSkipsTicks
        expr: rate(pulsegate_skipped_ticks_total[2m]) > 0
        for: 5m
        labels: { severity: page }
        annotations: { summary: "Games run slow. Raise shards, or add room nodes." }
      - alert: PulsegateTicksAreLong
        # Half of a tick at 30 Hz.
        expr: histogram_quantile(0.99, rate(pulsegate_tick_seconds_bucket[5m])) > 0.016
        for: 15m
        labels: { severity: ticket }
        annotations: { summary: "Little headroom is left. Raise shards, or add room nodes." }
      - alert: PulsegateTurnsPlayersAway
        expr: rate(pulsegate_gateway_goodbyes_total{reason="full"}[5m]) > 0 or rate(pulsegate_http_refusals_total{code=~"full|unavailable"}[5m]) > 0.1
        for: 5m
        labels: { severity: page }
        annotations: { summary: "A limit on links or sign-ins is reached." }
      - alert: PulsegateRulesPanicked
        expr: increase(pulsegate_shard_panics_total[15m]) > 0
        labels: { severity: ticket }
        annotations: { summary: "A game has a bug. The log names the room, and voided/ holds a match that failed again." }
      - alert: PulsegateDataIsRefused
        expr: pulsegate_data_faults > 0
        for: 15m
        labels: { severity: ticket }
        annotations: { summary: "Edited game data is not in use. Run pulsegate data check." }
      - alert: PulsegatePasswordGuessing
        expr: rate(pulsegate_http_refusals_total{code="wrong_credentials"}[5m]) > 1
        for: 15m
        labels: { severity: ticket }
        annotations: { summary: "Many addresses are trying passwords." }
      - alert: PulsegateCertificateExpires
        expr: pulsegate_tls_expiry_timestamp_seconds - time() < 14 * 86400
        labels: { severity: ticket }
        annotations: { summary: "The certificate expires within two weeks. Renew it." }
      - alert: PulsegateRenewalIsRefused
        expr: pulsegate_tls_renewal_failing == 1
        for: 10m
        labels: { severity: ticket }
        annotations: { summary: "The certificate's files cannot be used. The log says why." }
