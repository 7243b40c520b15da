// The process in which a plugin runs. It answers one request.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { registerGrammars, siteAt } from '@oguard/common';
import type { CheckProvider, Plugin, Site } from '@oguard/model';
import { readText } from '@oguard/os';
import { messageOf } from '@oguard/util';
import type { Reply, Request } from '../protocol.ts';
import { shaped } from '../shapes.ts';

const NEEDS: Record<string, string> = { FileSystemRead: 'read', FileSystemWrite: 'write', ChildProcess: 'spawn' };

/** The bundler would turn a written `import()` into `require`. */
// oxlint-disable-next-line typescript/no-implied-eval
const load = new Function('url', 'return import(url)') as (url: string) => Promise<{ default?: Plugin }>;

const byExitStatus: CheckProvider = {
  async run({ kind, line, cwd }, _files, { exec }) {
    const { exitCode, stdout, stderr } = await exec(['sh', '-c', line], { cwd });
    const message = `${stdout}${stderr}`.trim().slice(-4000) || `It ended with status ${exitCode}.`;
    if (exitCode === null || exitCode === 126 || exitCode === 127)
      return { problem: { reason: `\`${line}\` could not run: ${message}`, nextAction: 'Install the program that it names.' } };
    if (exitCode !== 0) return { errors: [{ message }] };
    return kind === 'test' ? { files: [{ file: cwd, errors: [], tests: [{ path: [line], status: 'passed', errors: [] }] }] } : {};
  },
};

async function discover(plugin: Plugin, files: string[], site: Site): Promise<unknown> {
  const read = (path: string): string | undefined => readText(join(site.dir, path));
  const has = (path: string): boolean => existsSync(join(site.home, path));
  const found = shaped(await plugin.adapter!.discover({ ...site, files, read, has }), 'discovery', 'the discovery');
  const printed = new Map<string, string>();
  for (const check of found.units.flatMap(({ checks }) => checks)) {
    if (check.provider === undefined && check.tests) throw new Error('a check with `tests` needs a provider');
    // The guard runs no line of a plugin's outside this process, so it gets what they print.
    for (const line of check.versions ?? [])
      if (!printed.has(line)) printed.set(line, (await site.exec(['sh', '-c', line])).stdout);
    check.versions &&= check.versions.map((line) => printed.get(line)!);
  }
  return found;
}

/** For a system without a sandbox. Node's permission model holds the network only from Node 25. */
function closeNetwork(): void {
  const refuse = (): never => {
    throw new Error('it was refused `network`, which its capabilities do not cover');
  };
  Object.assign(process.getBuiltinModule('node:net').Socket.prototype, { connect: refuse });
  Object.assign(process.getBuiltinModule('node:dgram').Socket.prototype, { bind: refuse, connect: refuse, send: refuse });
}

async function answer(request: Request): Promise<unknown> {
  // Native code is outside Node's permission model, so none is loaded from here on.
  Object.assign(registerGrammars(), { registerDynamicLanguage() {} });
  process.dlopen = () => {
    throw new Error('a plugin cannot load native addons');
  };
  if (process.argv.includes('--offline')) closeNetwork();
  const plugin = shaped((await load(pathToFileURL(request.entry).href)).default!, 'plugin', 'its default export');
  const { name, capabilities, rules = {}, adapter, providers = {} } = plugin;
  const site = siteAt({ dir: request.dir, home: request.home, scratch: request.scratch });
  mkdirSync(site.scratch);
  if (request.op === 'describe') return { name, capabilities, rules: Object.keys(rules), hasAdapter: adapter !== undefined };
  if (request.op === 'discover') return discover(plugin, request.given.files, site);
  if (request.op === 'run') {
    const { check, files } = request.given;
    const provider = check.provider === undefined ? byExitStatus : providers[check.provider];
    if (!provider) throw new Error(`it has no provider ${check.provider}`);
    return shaped(await provider.run(check, files, site), 'report', 'the report');
  }
  const findings: Record<string, unknown> = {};
  for (const [id, rule] of Object.entries(rules))
    findings[id] = shaped(await Promise.resolve(rule(request.given.facts)), 'findings', `the findings of ${id}`);
  return findings;
}

function explain(error: unknown): string {
  const { code, permission = '', resource } = (error ?? {}) as Record<string, string | undefined>;
  return code === 'ERR_ACCESS_DENIED'
    ? `it was refused ${NEEDS[permission] ? `\`${NEEDS[permission]}\`` : 'access'}${resource ? ` for ${resource}` : ''}, which its capabilities do not cover`
    : messageOf(error);
}

const folder = process.argv[2]!;
void answer(JSON.parse(readFileSync(join(folder, 'request.json'), 'utf8')) as Request)
  .then(
    (given): Reply => ({ answer: given }),
    (error: unknown): Reply => ({ error: explain(error) }),
  )
  .then((reply) => {
    writeFileSync(join(folder, 'reply.json'), JSON.stringify(reply));
    process.exit(0);
  });
