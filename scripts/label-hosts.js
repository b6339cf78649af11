// Labels each event with its host, taken from the name of its file, and puts the time in
// UTC first, so that sorting the output merges the logs into one timeline:
//
//   restamp run label-hosts.js --multiline --var tokyo1=Asia/Tokyo web1.log tokyo1.log | LC_ALL=C sort -s -t, -k1,1
//
// --var HOST=ZONE gives the zone of a host that logs local time; the default is --tz.
const host = C.source.file.replace(/^.*[\\/]/, '').replace(/\.(log|txt|ndjson|jsonl)\b.*$/, '');
const found = C.Time.timestampFinder(C.vars[host] ?? false).find(__e._raw ?? __e.timestamp);
if (found === null) {
  throw new Error('the event has no timestamp, or the zone of its host is unknown');
}
__e = { utc: new Date(found), source_host: host, ...__e };
