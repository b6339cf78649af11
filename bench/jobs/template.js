__e.summary = `[${__e.level.toLowerCase()}] ${__e.service}@${__e.host.split('.')[0]}: ${__e.status}`;
