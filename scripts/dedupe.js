// Drops an event that repeats a recent one: the whole event, or only the field that
// --var key=NAME names. Only so many are remembered, to keep memory flat on an endless stream.
const REMEMBERED = Number(C.vars.remember ?? 100000);

/** @type {Set<string | undefined>} */
const seen = (C.state.seen ??= new Set());
const identity = C.vars.key === undefined ? __e : __e[C.vars.key];
const digest = C.Mask.sha256(JSON.stringify(identity), 32);

if (seen.has(digest)) {
  drop();
} else if (identity !== undefined) {
  seen.add(digest);
  if (seen.size > REMEMBERED) {
    seen.delete(seen.values().next().value); // a Set yields its oldest first
  }
}
