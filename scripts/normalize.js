// Keeps the timestamp as it came, and adds it as ISO text in UTC.
const time = C.Time.parse(__e.timestamp);
__e.original_timestamp = __e.timestamp;
__e.normalized_timestamp = time === null ? 'unknown format' : time.toISOString();
