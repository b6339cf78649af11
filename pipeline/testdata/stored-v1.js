__e.seen++;
