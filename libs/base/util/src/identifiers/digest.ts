import type { Key } from '@oguard/model';

/** The module is fetched when it is used, as loading it would be a tenth of an idle hook's time. */
export function digest(...parts: unknown[]): Key {
  return process
    .getBuiltinModule('node:crypto')
    .createHash('sha256')
    .update(JSON.stringify(parts))
    .digest('hex')
    .slice(0, 32) as Key;
}
