// Sets _time, in epoch seconds, from the first timestamp in the line. An event with no
// timestamp, or one more than a year old or a day ahead, gets the time of the run.
const DAY = 24 * 60 * 60 * 1000;
const now = new Date();
const found = C.Time.timestampFinder(false).find(__e._raw); // false: a time with no zone is in --tz
const time = C.Time.clamp(new Date(found ?? now), new Date(+now - 365 * DAY), new Date(+now + DAY), now) ?? now;
__e._time = time.getTime() / 1000;
