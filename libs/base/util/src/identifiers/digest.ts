import type { Key } from '@oguard/model';

/** A short hash of JSON values. `node:crypto` loads on first use, since loading it takes a tenth of an idle hook's time. */
export function digest(...parts: unknown[]): Key {
  return process
    .getBuiltinModule('node:crypto')
    .createHash('sha256')
    .update(JSON.stringify(parts))
    .digest('hex')
    .slice(0, 32) as Key;
}
