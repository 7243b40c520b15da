// The plugin runs in OpenCode's own runtime, where native modules do not load. So each event goes to a Node process.
import { spawn } from 'node:child_process';

export interface Answer {
  decision?: 'deny' | 'hold';
  reason?: string;
  context?: string;
  notice?: string;
}

export interface HookProgram {
  /** The path of `hook.cjs`. */
  hook: string;
  args: string[];
}

/** OpenCode sets no limit of its own. */
const TIMEOUT_MS = 180_000;

/** Any failure is silence, since a callback that throws refuses the tool. */
export function callHook({ hook, args }: HookProgram, directory: string, payload: object): Promise<Answer> {
  return new Promise<Answer>((resolve) => {
    const child = spawn('node', [hook, 'opencode', ...args], {
      cwd: directory,
      stdio: ['pipe', 'pipe', 'ignore'],
      timeout: TIMEOUT_MS,
    });
    const chunks: Buffer[] = [];
    child.stdout.on('data', (chunk: Buffer) => chunks.push(chunk));
    child.on('error', () => resolve({}));
    child.on('close', () => {
      try {
        resolve(JSON.parse(Buffer.concat(chunks).toString()) as Answer);
      } catch {
        resolve({});
      }
    });
    child.stdin.on('error', () => {});
    child.stdin.end(JSON.stringify({ ...payload, directory }));
  }).catch(() => ({}));
}
