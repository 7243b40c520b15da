import { posix } from 'node:path';
import { NO_INPUTS } from '@oguard/common';
import type { Command, NxTarget } from '@oguard/model';
import { targetLine, type GraphTarget } from '@oguard/nx';
import { pathFrom } from '@oguard/os';
import { shellJoin, shellQuote, unique } from '@oguard/util';
import type { Member } from './homes.ts';
import { flagsOf, linesOf } from './run-commands.ts';
import { scriptSegments, segmentsOf, type ScriptScope, type Segment } from './script.ts';
import { TOOLS } from '../tools/table.ts';

/** A package script or an Nx target, in one shape. */
export interface Target {
  name: string;
  origin: string;
  definedAs?: string;
  segments: Segment[];
  /** The targets that must run first. */
  needs: { project: string; target: string; forwardedBy?: NxTarget['forwardedBy'] }[];
  inputs: Command['inputs'];
  outputs: string[];
  envFiles: string[];
  nx?: NxTarget;
}

const TOOL_EXECUTORS = new Map(Object.values(TOOLS).flatMap(({ executors }) => Object.entries(executors)));

/** Marks an Nx target in a trail, since its command may call a script of the same name. */
export const TARGET = 'target ';

export interface TargetSource {
  node: Member;
  scripts: Record<string, string>;
  hooks?: ScriptScope['hooks'];
  usesNx: boolean;
  has(this: void, path: string): boolean;
  /** Our name for what Nx calls a project of the same workspace. */
  nameOf(this: void, nxName: string): string;
}

export function targetOf(source: TargetSource, name: string, forwardedBy?: NxTarget['forwardedBy']): Target | undefined {
  const { node, scripts, usesNx } = source;
  const declared = usesNx ? node.targets[name] : undefined;
  const config = declared && { ...declared, options: { ...declared.options, ...forwardedBy?.options } };
  const scope = { cwd: node.root, env: {}, scripts, hooks: source.hooks, trail: [] };
  if (!config) {
    if (typeof scripts[name] !== 'string') return undefined;
    return {
      name,
      origin: `script ${name}`,
      definedAs: name,
      segments: scriptSegments(name, scope),
      needs: [],
      inputs: NO_INPUTS,
      outputs: [],
      envFiles: [],
    };
  }
  const script = config.executor === 'nx:run-script' ? text(config.options?.script) : undefined;
  const fill = (path: string): string =>
    posix.join(
      node.home,
      path
        .replace('{workspaceRoot}/', '')
        .replace('{projectRoot}', rootFrom(node))
        .replace('{projectName}', node.nxName)
        .replace(/\{options\.(\w+)\}/, (_, key: string) => text(config.options?.[key]) ?? '{}'),
    );
  return {
    name,
    origin: script ? `script ${script}` : `Nx target ${name}`,
    definedAs: script || name,
    segments: script ? scriptSegments(script, scope) : executorSegments(source, name, config, forwardedBy?.options),
    needs: needsOf(source, name),
    inputs: declaredInputs(config, node.home),
    outputs: (config.outputs ?? []).map(fill).filter((path) => !/[{!]/.test(path)),
    envFiles: envFilesOf(node, name, config),
    nx: {
      workspace: node.home,
      project: node.nxName,
      name,
      configuration: config.configuration,
      executor: toolExecutorOf(config),
      ...(forwardedBy && { forwardedBy }),
    },
  };
}

/** A target forwards only its own options. `params: "forward"` is about the command line, where the guard gives none. */
function needsOf({ node, nameOf }: TargetSource, name: string): Target['needs'] {
  const { dependsOn = [], options = {} } = node.targets[name]!;
  return dependsOn.flatMap((need) => {
    const forwards = need.options === 'forward' && Object.keys(options).length > 0;
    return (need.projects?.map(nameOf) ?? [`^${node.name}`]).map((project) => ({
      project,
      target: need.target,
      ...(forwards && { forwardedBy: { project: node.nxName, name, options } }),
    }));
  });
}

function toolExecutorOf({ executor = '', options = {} }: GraphTarget): NxTarget['executor'] {
  if (!TOOL_EXECUTORS.has(executor.replace('@nrwl/', '@nx/'))) return undefined;
  const unsafeOptions = ['watch', 'watchAll', 'ui', 'fix', 'update', 'updateSnapshot'].filter((name) => options[name] === true);
  return { package: executor.split(':')[0]!, unsafeOptions };
}

const rootFrom = ({ home, root }: Member): string => pathFrom(home, root);

const text = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

function executorSegments({ node, scripts, has }: TargetSource, name: string, config: GraphTarget, forwarded = {}): Segment[] {
  const { options = {} } = config;
  const { home } = node;
  const from = (cwd: string, line: string, env = {}): Segment[] =>
    segmentsOf(line, { cwd, env, scripts: cwd === node.root ? scripts : {}, trail: [TARGET + name] });
  const executor = config.executor?.replace('@nrwl/', '@nx/');
  const tool = TOOL_EXECUTORS.get(executor ?? '')?.(options, rootFrom(node), (path) => has(posix.join(home, path)));
  if (tool) return from(posix.join(home, tool.cwd), shellJoin(tool.words), tool.env);
  const watch = config.continuous || options.watch === true ? ' --watch' : '';
  switch (executor) {
    case undefined:
    case 'nx:noop':
      return [];
    case 'nx:run-commands': {
      const env = Object.fromEntries(Object.entries(options.env ?? {}).map(([key, value]) => [key, String(value)]));
      return linesOf(options).flatMap((line) => from(posix.join(home, text(options.cwd) ?? '.'), line + watch, env));
    }
    default: {
      const unsafe = `${watch}${options.fix === true ? ' --fix' : ''}`.split(' ').filter(Boolean);
      return [
        {
          text: [targetLine(node.nxName, name), ...flagsOf(forwarded)].join(' '),
          words: ['node', 'nx-target', ...unsafe],
          literal: true,
          env: {},
          cwd: home,
          trail: [name],
        },
      ];
    }
  }
}

/** Strongest first. */
function envFilesOf({ root, home }: Member, name: string, { configuration, options }: GraphTarget): string[] {
  const names = [...(configuration ? [`${name}.${configuration}`, configuration] : []), name];
  const files = [
    ...names.flatMap((each) => [`.env.${each}.local`, `.env.${each}`, `.${each}.local.env`, `.${each}.env`]),
    '.env.local',
    '.local.env',
    '.env',
  ];
  const named = text(options?.envFile);
  return [
    ...unique([root, home]).flatMap((folder) => files.map((file) => posix.join(folder, file))),
    ...(named ? [posix.join(home, named)] : []),
  ];
}

/** A project's own files are left out: the import graph accounts for those more finely. */
function declaredInputs(config: GraphTarget, home: string): Command['inputs'] {
  const inputs = (config.inputs ?? []).map((input) => (typeof input === 'string' ? { fileset: input } : input));
  const prefix = '{workspaceRoot}/';
  return {
    globs: unique(
      inputs.flatMap(({ fileset }) =>
        fileset?.startsWith(prefix)
          ? [(home === '.' ? '' : `${home.replace(/[*?[(){}!@+|]/g, '[$&]')}/`) + fileset.slice(prefix.length)]
          : [],
      ),
    ),
    variables: unique(inputs.flatMap((input) => input.env ?? [])),
    commands: unique(inputs.flatMap((input) => input.runtime ?? [])).map((line) =>
      home === '.' ? line : `cd ${shellQuote(`./${home}`)} && ${line}`,
    ),
  };
}
