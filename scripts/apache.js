// Splits a line of Apache's or nginx's access log, common or combined, into fields.
const LINE = /^(\S+) \S+ (\S+) \[([^\]]+)\] "((?:[^"\\]|\\.)*)" (\d{3}) (\d+|-)(?: "((?:[^"\\]|\\.)*)" "((?:[^"\\]|\\.)*)")?/;

/** @param {string | undefined} text */
const unlessDash = (text) => (text === '-' ? undefined : text);

const match = LINE.exec(__e._raw);
const time = C.Time.strptime(match?.[3], '%d/%b/%Y:%H:%M:%S %z');
if (match === null || time === null) {
  throw new Error('not a line of an access log');
}
const [, client, user, , request, status, bytes, referrer, agent] = match;
const [, method, path, protocol] = /^([A-Z]+) (.+) (HTTP\/[\d.]+)$/.exec(request) ?? [];

delete __e._raw;
Object.assign(__e, {
  timestamp: time,
  client,
  user: unlessDash(user),
  method,
  path,
  protocol,
  request: method === undefined ? unlessDash(request) : undefined, // what was sent in place of HTTP
  status: Number(status),
  bytes: Number(unlessDash(bytes) ?? 0),
  referrer: unlessDash(referrer),
  agent: unlessDash(agent),
});
