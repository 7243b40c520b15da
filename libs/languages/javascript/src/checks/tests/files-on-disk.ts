import { readdirSync, type Dirent } from 'node:fs';
import { join } from 'node:path';

/** The files below a folder, ignored ones too, as a runner's own search meets them. It follows no link to a folder. */
export function filesBelow(folder: string, enters: (name: string) => boolean): string[] {
  return entriesOf(folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (!entry.isDirectory()) return [path];
    return /^(node_modules|\.git|\.oguard)$/.test(entry.name) || !enters(entry.name) ? [] : filesBelow(path, enters);
  });
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
