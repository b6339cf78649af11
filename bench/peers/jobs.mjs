// The jobs that Bun and Node cannot take as restamp has them, written for speed.
// Each returns the event, or nothing to drop it.
const MONTHS = { Jan: 0, Feb: 1, Mar: 2, Apr: 3, May: 4, Jun: 5, Jul: 6, Aug: 7, Sep: 8, Oct: 9, Nov: 10, Dec: 11 };
const SQL = /^(\d{4})-(\d\d)-(\d\d) (\d\d):(\d\d):(\d\d)$/;
const APACHE = /(\d\d)\/([A-Z][a-z]{2})\/(\d{4}):(\d\d):(\d\d):(\d\d)(?: ([+-]\d\d)(\d\d))?/;
const ISO = /\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:\d\d)/;
const US = /(\d\d)\/(\d\d)\/(\d{4}) (\d\d):(\d\d):(\d\d)/;
const MILLIS = /\b\d{13}\b/;

const two = (n) => (n < 10 ? '0' : '') + n;
const apache = (m) => Date.UTC(m[3], MONTHS[m[2]], m[1], m[4] - (m[7] ?? 0), m[5] - (m[7] ? m[7][0] + m[8] : 0), m[6]);

export function convert(e) {
  e.timestamp = new Date(typeof e.timestamp === 'number' ? e.timestamp * 1000 : e.timestamp).toISOString().slice(0, 19) + 'Z';
  return e;
}

export function parse(e) {
  const m = SQL.exec(e.logged_at);
  e['@timestamp'] = new Date(m ? Date.UTC(m[1], m[2] - 1, m[3], m[4], m[5], m[6]) : apache(APACHE.exec(e.logged_at))).toISOString();
  return e;
}

// The process runs with TZ=America/New_York, which is the fastest way to one zone.
export function zone(e) {
  const d = new Date(e.epoch_seconds * 1000);
  e.local_time = `${d.getFullYear()}-${two(d.getMonth() + 1)}-${two(d.getDate())} ${two(d.getHours())}:${two(d.getMinutes())}`;
  e.partition = `${d.getUTCFullYear()}/${two(d.getUTCMonth() + 1)}/${two(d.getUTCDate())}/${two(d.getUTCHours())}`;
  return e;
}

export function find(e) {
  let m;
  if ((m = ISO.exec(e._raw))) e.parsed_at = Date.parse(m[0]);
  else if ((m = APACHE.exec(e._raw))) e.parsed_at = apache(m);
  else if ((m = US.exec(e._raw))) e.parsed_at = Date.UTC(m[3], m[1] - 1, m[2], m[4], m[5], m[6]);
  else e.parsed_at = (m = MILLIS.exec(e._raw)) && Number(m[0]);
  return e;
}

export function reshape(e) {
  if (e.level === 'DEBUG') return undefined;
  e.level = e.level.toLowerCase();
  e.hostname = e.host;
  e.host = e.trace_id = undefined; // faster than delete, with the same output
  e.kb = e.bytes / 1024;
  e.is_error = e.status >= 500;
  e.user_label = e.user.name + '@' + e.user.country;
  e.tags = e.tags.map((tag) => e.service + ':' + tag);
  return e;
}

const formats = {};
export function eventzone(e) {
  formats[e.zone] ??= new Intl.DateTimeFormat('sv-SE', { timeZone: e.zone, dateStyle: 'short', timeStyle: 'short' });
  e.local = formats[e.zone].format(e.epoch_seconds * 1000);
  return e;
}

export function steps(e) {
  e.ms = Date.parse(e.time);
  if (e.level === 'DEBUG') return undefined;
  if (e.status >= 400) e.alert = e.service + ' ' + e.status;
  return e;
}

const RANKS = ['Fine', 'Client', 'Server'];
export function typed(e) {
  e.outcome = RANKS[e.status >= 500 ? 2 : e.status >= 400 ? 1 : 0];
  e.kb = Math.round(e.bytes / 102.4) / 10;
  return e;
}
