// Drives the real agent programs with a scripted model. It needs Linux, `unshare`, `ip` and `script`. usage: [--record] [NAME]...
import { execFileSync, spawnSync } from 'node:child_process';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { MCP_PROGRAMS } from './hosts/mcp-programs.mjs';
import { PROGRAMS } from './hosts/programs.mjs';
import { LOOPBACK_ALONE } from './loopback.mjs';

const { values, positionals } = parseArgs({ allowPositionals: true, options: { record: { type: 'boolean' } } });
const programs = { ...PROGRAMS, ...MCP_PROGRAMS };
const names = positionals.length > 0 ? positionals : Object.keys(programs);
const unknown = names.find((name) => !(name in programs));
if (unknown) {
  console.error(`There is no scenario ${unknown}. Use any of: ${Object.keys(programs).join(', ')}`);
  process.exit(2);
}
const prefix = process.env.HOSTS_DIR ?? join(tmpdir(), 'oguard-hosts');
const specs = new Set(names.map((name) => programs[name].spec));
execFileSync('npm', ['install', '--prefix', prefix, '--no-audit', '--no-fund', ...specs], { stdio: 'inherit' });

const failed = [];
for (const name of names) {
  const scenario = [
    process.execPath,
    join(import.meta.dirname, name in MCP_PROGRAMS ? 'hosts/mcp-scenario.mjs' : 'hosts/scenario.mjs'),
    name,
    join(prefix, 'node_modules/.bin'),
    ...(values.record ? ['--record'] : []),
  ];
  const { status } = spawnSync('unshare', [...LOOPBACK_ALONE, ...scenario], {
    env: { PATH: process.env.PATH },
    stdio: 'inherit',
  });
  if (status !== 0) failed.push(name);
}
console.log(
  `${names.length - failed.length} of ${names.length} passed.${failed.length > 0 ? ` Failed: ${failed.join(', ')}` : ''}`,
);
if (failed.length > 0) process.exitCode = 1;
