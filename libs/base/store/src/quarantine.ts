// State that cannot be read is set aside, and never deleted.
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

/** A free path in the quarantine folder. Broken JSON gets another ending, so that no formatter fails on it. */
export function quarantinePath(stateDir: string, name: string): string {
  mkdirSync(join(stateDir, 'quarantine'), { recursive: true });
  return join(
    stateDir,
    'quarantine',
    `${Date.now()}-${name
      .replace(/[^\w.-]/g, '_')
      .slice(0, 100)
      .replace(/\.json$/, '.json.txt')}`,
  );
}

export function quarantined(stateDir: string): { path: string; at: number }[] {
  const folder = join(stateDir, 'quarantine');
  return (existsSync(folder) ? readdirSync(folder) : []).map((name) => ({
    path: `.oguard/state/quarantine/${name}`,
    at: Number.parseInt(name),
  }));
}
