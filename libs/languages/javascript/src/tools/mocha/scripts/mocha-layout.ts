// usage: PROGRAM NYC OUT ARGUMENT...   Has Mocha's own code read its config and find its files. It loads none of them.
import { existsSync, realpathSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Shown } from '../layout.ts';

interface Options {
  _: string[];
  [name: string]: unknown;
}

interface NycFlags {
  require: string[];
  nycrcPath?: string;
}

const [program = '', nycFlags = '', out = '', ...args] = process.argv.slice(2);
const fromHere = createRequire(resolve('package.json'));
const BUILT_IN_INTERFACE = /^(bdd|tdd|qunit|exports)$/;

const listOf = (value: unknown): string[] => [value].flat().filter((each) => typeof each === 'string');
const isInstalled = (path: string): boolean => /[\\/](node_modules|\.yarn)[\\/]/.test(path);

function found(name: string, from = fromHere): string | undefined {
  try {
    return from.resolve(name);
  } catch {
    return undefined;
  }
}

/** The folder of the package that a program is from. It may be installed globally. */
function packageOf(name: string): string {
  const manifest = found('mocha/package.json');
  if (manifest && !name.includes('/')) return dirname(manifest);
  const folders = name.includes('/') ? ['.'] : (process.env.PATH ?? '').split(delimiter);
  const real = folders.map((folder) => resolve(folder, name)).find(existsSync);
  const home = real && dirname(dirname(realpathSync(real)));
  // Some package managers write a script where others make a link.
  if (home && existsSync(join(home, 'lib/cli'))) return home;
  if (manifest) return dirname(manifest);
  throw new Error('Mocha is not installed');
}

function partOf(home: string, name: string): unknown {
  const path = join(home, 'lib/cli', name);
  return fromHere(existsSync(`${path}.cjs`) ? `${path}.cjs` : `${path}.js`);
}

async function loadedByNyc(): Promise<{ names: string[]; configFiles: string[] }> {
  const flags = JSON.parse(nycFlags) as NycFlags | false;
  const nyc = flags && found('nyc/package.json');
  const reader = nyc && found('@istanbuljs/load-nyc-config', createRequire(nyc));
  if (!flags || !reader) return { names: flags ? flags.require : [], configFiles: [] };
  const { loadNycConfig } = fromHere(reader) as { loadNycConfig(this: void, given: object): Promise<{ require?: unknown }> };
  const config = await loadNycConfig({ nycrcPath: flags.nycrcPath });
  return {
    names: flags.require.length > 0 ? flags.require : listOf(config.require),
    configFiles: listOf(flags.nycrcPath).map((path) => resolve(path)),
  };
}

/** The values of one of Node's flags, which Mocha takes by itself or as a `node-option`. */
function nodeValues(options: Options, names: string[]): string[] {
  const handedOn = listOf(options['node-option']).map((option) => /^([^=]+)=(.*)$/.exec(option) ?? []);
  return [
    ...names.flatMap((name) => listOf(options[name])),
    ...handedOn.flatMap(([, name = '', value]) => (names.includes(name) ? listOf(value) : [])),
  ];
}

/** Undefined for a package's module. Mocha takes a name for a path if there is such a file. */
function ownFile(written: string): string | undefined {
  const name = written.startsWith('file:') ? fileURLToPath(written) : written;
  const isPath = /^[./]/.test(name) || existsSync(name) || existsSync(`${name}.js`);
  const file = isPath
    ? (['', '.ts', '.cjs', '.mjs'].map((end) => found(resolve(name + end))).find(Boolean) ?? resolve(name))
    : found(name);
  return file && !isInstalled(file) ? file : undefined;
}

async function main(): Promise<void> {
  const home = packageOf(program);
  const { loadOptions } = partOf(home, 'options') as { loadOptions(this: void, args: string[]): Options };
  const { findConfig } = partOf(home, 'config') as { findConfig(this: void): string | undefined };
  const collect = partOf(home, 'collect-files') as (given: object) => string[] | { files: string[] };
  const options = loadOptions(args);
  const importedByConfig = Object.keys(fromHere.cache).filter((path) => !isInstalled(path) && path !== import.meta.filename);
  const valuesOf = (flag: string): string[] =>
    args.flatMap((word, index) =>
      word.startsWith(`${flag}=`) ? word.slice(flag.length + 1) : args[index - 1] === flag ? word : [],
    );
  const named = valuesOf('--config');
  const configs = named.length > 0 || args.includes('--no-config') ? named : listOf(findConfig());

  const first = listOf(options.file).map((path) => found(resolve(path)) ?? resolve(path));
  // Mocha ends the process if it finds no file, so it is given one that is certain.
  const collected = collect({
    spec: options._.length > 0 ? options._ : ['test'],
    ignore: listOf(options.ignore),
    extension: listOf(options.extension),
    recursive: options.recursive,
    file: [import.meta.filename],
  });
  const nyc = await loadedByNyc();
  const hasOwnInterface = !BUILT_IN_INTERFACE.test(String(options.ui));
  const loaded = [
    ...nyc.names,
    ...nodeValues(options, ['require', 'import', 'loader', 'experimental-loader']),
    ...(hasOwnInterface ? listOf(options.ui) : []),
  ].map((name) => ({ name, file: ownFile(name) }));

  const shown: Shown = {
    tests: [...first, ...(Array.isArray(collected) ? collected : collected.files).slice(1)],
    configFiles: [
      ...[...configs, ...valuesOf('--package')].map((path) => resolve(path)),
      ...importedByConfig,
      ...nyc.configFiles,
    ],
    setup: [...loaded.flatMap(({ file }) => file ?? []), ...first],
    packages: loaded.flatMap(({ name, file }) => (file ? [] : name)),
    preloads: nyc.names,
    conditions: nodeValues(options, ['conditions', 'C']),
    isParallel: options.parallel === true && !(Number(options.jobs) <= 1),
    isDelayed: options.delay === true,
    hasOwnInterface,
  };
  writeFileSync(out, JSON.stringify(shown));
}

main().then(
  // A config may leave something running.
  () => process.exit(0),
  (error: unknown) => {
    console.error(error);
    process.exit(1);
  },
);
