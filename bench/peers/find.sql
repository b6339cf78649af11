SELECT * EXCLUDE (found), CASE length(found)
    WHEN 0 THEN NULL
    WHEN 13 THEN found::BIGINT
    WHEN 19 THEN epoch_ms(strptime(found, '%m/%d/%Y %H:%M:%S'))
    WHEN 26 THEN epoch_ms(strptime(found, '%d/%b/%Y:%H:%M:%S %z'))
    ELSE epoch_ms(found::TIMESTAMPTZ) END AS parsed_at
FROM (
    SELECT *, regexp_extract(_raw, '\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:\d\d)|\d\d/[A-Z][a-z]{2}/\d{4}:\d\d:\d\d:\d\d [+-]\d{4}|\d\d/\d\d/\d{4} \d\d:\d\d:\d\d|\b\d{13}\b') AS found
    FROM events
)
