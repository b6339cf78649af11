SELECT *, strftime(try_strptime(logged_at, ['%Y-%m-%d %H:%M:%S', '%d/%b/%Y:%H:%M:%S']), '%Y-%m-%dT%H:%M:%S.%gZ') AS "@timestamp"
FROM events
