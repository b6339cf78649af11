const RANKS = { DEBUG: 7, INFO: 6, WARN: 4, ERROR: 3 };
const { level, host, ...rest } = __e;
__e = { ...rest, log: { level, rank: RANKS[level] }, host: { name: host } };
