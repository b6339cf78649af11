SELECT *,
    strftime(timezone('America/New_York', to_timestamp(epoch_seconds)), '%Y-%m-%d %H:%M') AS local_time,
    strftime(epoch_ms(epoch_seconds * 1000), '%Y/%m/%d/%H') AS "partition"
FROM events
