export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Text that is the same for equal JSON values. */
export const canonical = (value: unknown): string =>
  (typeof value === 'object' ? JSON.stringify(value, sorted) : JSON.stringify(value)) ?? 'absent';

const sorted = (_key: string, inner: unknown): unknown =>
  isObject(inner) ? Object.fromEntries(Object.entries(inner).toSorted(([a], [b]) => (a < b ? -1 : 1))) : inner;
