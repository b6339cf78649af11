SELECT * EXCLUDE (host, trace_id) REPLACE (lower(level) AS level, list_transform(tags, lambda tag: service || ':' || tag) AS tags),
    host AS hostname, bytes / 1024 AS kb, status >= 500 AS is_error, "user".name || '@' || "user".country AS user_label
FROM events
WHERE level <> 'DEBUG'
