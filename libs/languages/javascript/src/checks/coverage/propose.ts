import { languageNamed } from '@oguard/registry';
import { posix } from 'node:path';
import type { CheckContext, Proposal, Provided, Suite } from '@oguard/model';
import { foldersUpFrom, isInside, unique } from '@oguard/util';
import { runnerOf } from '../../tools/table.ts';

const CONFIGS = [
  'package.json',
  ...['.c8rc', '.nycrc'].flatMap((name) => ['', '.json', '.yml', '.yaml'].map((end) => name + end)),
  'c8.config.json',
  ...['js', 'cjs', 'mjs'].map((end) => `nyc.config.${end}`),
];

type Read = (paths: string[]) => string[];

/** In final mode, one whole run of each suite that has coverage thresholds and that the change can reach. */
export function proposeCoverage(context: CheckContext, suites: Suite[], read: Read): Proposal[] {
  const { mode, model, radius } = context;
  const affected = model.projects.filter(({ name }) => radius.affected.has(name));
  return suites.flatMap((suite): Proposal[] => {
    const { command } = suite;
    const { root } = model.projects.find(({ name }) => name === command.project)!;
    if (mode !== 'final' || !affected.some((project) => isInside(project.root, root)) || !hasThresholds(suite, context, read))
      return [];
    const id = command.id.replace(/^(test:)?/, 'coverage:');
    const footprint = command.provided ? radius.footprintOfUnit(command) : radius.footprintOfProject(command.project);
    // Like a linter, it gives no result for each test.
    const provided = command.provided && {
      ...command.provided,
      check: { ...command.provided.check, kind: 'lint' as const, provider: coverageProviderOf(command.provided) },
    };
    const loaded = [...suite.configFiles, ...suite.setup.flatMap(({ files }) => files)];
    const line = command.coverage?.asWritten ?? runnerOf(command)?.coverage.plainLine?.(command) ?? command.line;
    return [
      {
        id,
        // Beside the chosen files' own run, its tests would meet themselves.
        command: {
          ...command,
          id,
          kind: 'coverage',
          line,
          provided,
          serial: true,
          rewritesThresholds: suite.coverage?.autoUpdate,
        },
        files: [],
        reason: 'its coverage thresholds hold for the whole suite',
        distance: 1,
        covers: [],
        footprint: { ...footprint, files: unique([...footprint.files, ...loaded]) },
      },
    ];
  });
}

const coverageProviderOf = ({ language, check }: Provided): string | undefined =>
  languageNamed(language)?.tests.coverageProviderOf?.(check);

function hasThresholds({ command, coverage: configured }: Suite, { tree }: CheckContext, read: Read): boolean {
  const { args, coverage, provided } = command;
  if (provided) return coverageProviderOf(provided) !== undefined;
  if (coverage?.after.length) return true;
  if (coverage) {
    const flags = coverage.wrapper.join(' ');
    // A config that is named, or that extends another, may set one out of sight.
    if (/--(100|check-coverage|config|nycrc-path)\b| -c /.test(flags)) return true;
    const paths = foldersUpFrom(command.cwd).flatMap((folder) => CONFIGS.map((name) => posix.join(folder, name)));
    const texts = read(paths.filter((path) => tree.files.has(path)));
    if (texts.some((text) => /check-?coverage|["']100["']\s*:|["']?extends["']?\s*:.*(nyc|c8)/i.test(text))) return true;
  }
  return runnerOf(command)?.coverage.hasThresholds(args, configured) ?? false;
}
