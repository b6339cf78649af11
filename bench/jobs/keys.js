for (const key of Object.keys(__e)) {
  if (key.startsWith('trace_') || __e[key] === null) delete __e[key];
}
__e.fields = Object.keys(__e).length;
