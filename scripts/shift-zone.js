// Adds the wall clock in --var zone=ZONE by way of adjustTZ, as Cribl's scripts do.
const shifted = C.Time.adjustTZ(__e.epoch_seconds, C.vars.zone ?? 'Europe/Istanbul');
if (shifted !== undefined) {
  // adjustTZ gives milliseconds, and strftime takes seconds.
  __e.local_time = C.Time.strftime(shifted / 1000, '%Y-%m-%d %H:%M');
}
