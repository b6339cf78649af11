// Writes timestamp, in any layout or epoch unit, in the format of --var format=FORMAT.
// It goes through parse because strftime alone would read every number as seconds.
__e.formatted = C.Time.strftime(C.Time.parse(__e.timestamp), C.vars.format ?? '%a %d %b %Y %H:%M:%S.%L');
