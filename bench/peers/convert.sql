SELECT * REPLACE (strftime(coalesce(
    epoch_ms(try_cast("timestamp" AS BIGINT) * 1000),
    try_strptime("timestamp", '%Y-%m-%dT%H:%M:%SZ'),
    make_timestamp(epoch_us(try_cast("timestamp" AS TIMESTAMPTZ)))
), '%Y-%m-%dT%H:%M:%SZ') AS "timestamp")
FROM events
