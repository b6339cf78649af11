# Normalises timestamps that arrive over HTTP. From this folder:
#   go run ./cmd/restamp-benthos run normalize.yaml
#   curl localhost:8080/ingest -d '{"event_id": "B", "timestamp": 1729450425}'
input:
  http_server:
    address: ${LISTEN:127.0.0.1:8080}
    path: /ingest

pipeline:
  processors:
    - restamp:
        file: ../../scripts/normalize.js

# A message that failed still holds whatever the script would have removed.
# reject_errored keeps it out of the output, and gives its sender an error.
output:
  reject_errored:
    stdout: {}

# Behind reject_errored, Benthos would otherwise log to standard output, among the events.
logger:
  file:
    path: ${LOG_FILE:/dev/stderr}

# Benthos's own API would listen on every interface.
http:
  enabled: false
