import type { TestName } from '@oguard/model';
import { clip } from '@oguard/util';

/** The end of a sentence that says where a new test belongs. */
export function besideTest(nearest: TestName | undefined): string {
  if (!nearest) return '';
  const place = nearest.line ? `${nearest.file}:${nearest.line}` : nearest.file;
  return nearest.name ? `, beside "${clip(nearest.name, 80)}" (${place})` : `, in ${place}`;
}
