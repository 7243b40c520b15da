// The one place where results are kept in memory. Results that outlive a process are the store's memos.

/** A `Map` or a `WeakMap`. */
interface Table<K, V> {
  has(key: K): boolean;
  get(key: K): V | undefined;
  set(key: K, value: V): unknown;
}

/** The table's value for a key, computed and stored the first time. Use it where the key is not the function's one argument. */
export function getOrInsert<K, V>(table: Table<K, V>, key: K, compute: () => NoInfer<V>): V {
  if (table.has(key)) return table.get(key) as V;
  const value = compute();
  table.set(key, value);
  return value;
}

/** Computes once for each argument. An object is known by its identity, and its result is dropped when the object is. */
export function memoize<K, V>(compute: (key: K) => V): (key: K) => V {
  const byObject = new WeakMap<object, V>();
  const byValue = new Map<K, V>();
  return (key) =>
    typeof key === 'object' && key !== null
      ? getOrInsert<object, V>(byObject, key, () => compute(key))
      : getOrInsert(byValue, key, () => compute(key));
}
