// Splits a syslog line into fields: RFC 5424, or the traditional form with or without a
// priority. Traditional times have no zone or year; --tz and --year give them.
const SEVERITIES = ['emerg', 'alert', 'crit', 'err', 'warning', 'notice', 'info', 'debug'];
const RFC_5424 = /^<(?<priority>\d{1,3})>1 (?<time>\S+) (?<host>\S+) (?<app>\S+) (?<pid>\S+) (?<id>\S+) (?<data>-|(?:\[(?:[^\]\\]|\\.)*\])+) ?(?<message>[^]*)/;
const TRADITIONAL = /^(?:<(?<priority>\d{1,3})>)?(?<time>\w{3} +\d+ [\d:.]+|\d{4}-\S+) (?<host>\S+) (?:(?<app>[^\s[:]+)(?:\[(?<pid>\d+)\])?: )?(?<message>[^]*)/;

const parts = (RFC_5424.exec(__e._raw) ?? TRADITIONAL.exec(__e._raw))?.groups;
const time = C.Time.parse(parts?.time, false);
if (parts === undefined || (time === null && parts.time !== '-')) {
  throw new Error('not a syslog line');
}

delete __e._raw;
__e.timestamp = time;
if (parts.priority !== undefined) {
  __e.facility = Number(parts.priority) >> 3;
  __e.severity = SEVERITIES[Number(parts.priority) & 7];
}
for (const field of ['host', 'app', 'pid', 'id', 'data']) {
  if (parts[field] !== '-') {
    __e[field] = parts[field];
  }
}
__e.message = parts.message;
