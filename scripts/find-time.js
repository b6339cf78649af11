// Adds the first timestamp in the line as epoch milliseconds, or null if it has none.
const finder = C.Time.timestampFinder(true);
__e.parsed_at = finder.find(__e._raw);
