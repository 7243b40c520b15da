/** Remembers a function's result for as long as its argument lives. */
export function remembered<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  return through(new WeakMap<K, V>(), compute);
}

/** Remembers a function's results for as long as the function that is returned lives. */
export function cached<K, V>(compute: (key: K) => V): (key: K) => V {
  return through(new Map<K, V>(), compute);
}

function through<K, V>(
  results: { has(key: K): boolean; get(key: K): V | undefined; set(key: K, value: V): unknown },
  compute: (key: K) => V,
): (key: K) => V {
  return (key) => {
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key) as V;
  };
}
