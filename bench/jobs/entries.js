for (const [key, value] of Object.entries(__e.user)) __e['user_' + key] = value;
delete __e.user;
