// Moves an implausible timestamp to the nearer end of a range, so that it cannot distort a
// chart. The range is --var earliest=TIME to now; the value keeps its kind and unit.
const clamped = C.Time.clamp(__e.timestamp, C.vars.earliest ?? '2020-01-01T00:00:00Z', new Date());
if (clamped !== undefined && clamped !== __e.timestamp) {
  __e.original_timestamp = __e.timestamp;
  __e.timestamp = clamped;
}
