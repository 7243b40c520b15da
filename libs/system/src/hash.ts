import { createHash } from 'node:crypto';
import type { Key } from '@oguard/model';

export function digest(...parts: unknown[]): Key {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 32) as Key;
}
