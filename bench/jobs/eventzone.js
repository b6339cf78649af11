__e.local = C.Time.strftime(__e.epoch_seconds, '%Y-%m-%d %H:%M', __e.zone);
