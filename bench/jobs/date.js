const date = new Date(__e.time);
__e.hour = date.getUTCHours();
__e.weekend = date.getUTCDay() % 6 === 0;
date.setUTCDate(date.getUTCDate() + 30);
__e.expires = date.toISOString();
