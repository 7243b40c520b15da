/** A digest of everything that can change a result. */
export type Key = string & { readonly brand: 'key' };
