const CAPACITY = 512;

/** Values by digest, oldest first. A digest is never taken for an array index, so an object keeps the order. */
export type Recent<Value> = Record<string, Value>;

/** Stores a value, and forgets the one that was stored longest ago if there are too many. */
export function remember<Value>(recent: Recent<Value>, digest: string, value: Value): void {
  delete recent[digest];
  recent[digest] = value;

  for (const oldest of Object.keys(recent).slice(0, -CAPACITY)) delete recent[oldest];
}
