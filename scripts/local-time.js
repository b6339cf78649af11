// Adds the wall clock in the event's own zone, or else in --tz, with daylight saving.
__e.local_time = C.Time.strftime(C.Time.parse(__e.timestamp), '%Y-%m-%d %H:%M:%S %Z', __e.zone ?? false);
