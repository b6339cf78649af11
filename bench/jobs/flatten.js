function flatten(object, prefix, flat) {
  for (const [key, value] of Object.entries(object)) {
    const name = prefix + key.replace(/_([a-z])/g, (_, letter) => letter.toUpperCase());
    if (typeof value === 'object' && value !== null && !Array.isArray(value)) flatten(value, name + '.', flat);
    else flat[name] = value;
  }
  return flat;
}

__e = flatten(__e, '', {});
