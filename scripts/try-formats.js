// Sets @timestamp from logged_at, which may be in any of several known formats.
const FORMATS = ['%Y-%m-%d %H:%M:%S', '%d/%b/%Y:%H:%M:%S'];

for (const format of FORMATS) {
  // Strict, so that a format that fits only the start of the value does not win.
  const time = C.Time.strptime(__e.logged_at, format, true, true);
  if (time !== null) {
    __e['@timestamp'] = time.toISOString();
    break;
  }
}
