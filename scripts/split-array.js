// Makes an event of each item of an array, with the rest of the original's fields.
// --var field=NAME names the array. An event whose array is missing or empty goes on as it is.
const field = C.vars.field ?? 'items';
const items = __e[field];
if (Array.isArray(items) && items.length > 0) {
  for (const item of items) {
    __e[field] = item;
    emit(__e); // takes a copy
  }
  drop();
}
