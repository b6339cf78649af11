const RULES = [
  { pattern: /panic|cannot open/i, labels: ['fault', 'page'] },
  { pattern: /cache miss/, labels: ['cache'] },
  { pattern: /order \d+/, labels: ['sale'] },
];

const { message } = __e;
__e.labels = RULES.filter((rule) => rule.pattern.test(message)).flatMap((rule) => rule.labels);
