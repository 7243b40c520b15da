import { calledScript } from '@oguard/shell';
import { posix } from 'node:path';
import type { PackageScript } from '@oguard/model';
import { pathFrom } from '@oguard/os';
import { shellJoin, shellQuote } from '@oguard/util';
import { parse, type AndOr, type Command, type PipelineNode, type Word } from 'unbash';
import type { Hooks } from '../packages/package-manager.ts';

/** One simple command of a script, after calls to other scripts are followed. */
export interface Segment {
  /** Shell text, without `env`. */
  text: string;
  words: string[];
  /** False when only a shell can tell what the words are. */
  literal: boolean;
  env: Record<string, string>;
  cwd: string;
  /** The scripts that lead to it, innermost last. */
  trail: string[];
  /** The package script that holds it. */
  script?: PackageScript | undefined;
  /** The words that are unquoted patterns, which the shell expands. */
  patterns?: string[];
  /** The script goes on to succeed when this fails, as with `|| true`. */
  tolerated?: boolean;
  /** Its output goes to a file. */
  writesFile?: boolean;
}

export interface ScriptScope {
  cwd: string;
  env: Record<string, string>;
  scripts: Record<string, string>;
  /** The scripts being followed, innermost last. */
  trail: string[];
  script?: PackageScript;
  hooks?: Hooks | undefined;
}

const EXPANSION = /Expansion$|^ProcessSubstitution$/;

/** Splits a script into its commands. Running these ourselves keeps package managers, which may install or download, out of a check. */
export function segmentsOf(line: string, scope: ScriptScope): Segment[] {
  const { trail, script } = scope;
  const tolerated = new Set<Command>();
  const parsed = parse(line);
  const flat = parsed.commands.map((statement) => (statement.background ? undefined : flatten(statement.command, tolerated)));
  const whole = [{ text: line, words: line.trim().split(/\s+/), literal: false, env: scope.env, cwd: scope.cwd, trail, script }];
  if (parsed.errors?.length || flat.includes(undefined)) return whole;

  let { cwd, env } = scope;
  let hasLocals = false;
  const segments: Segment[] = [];
  for (const command of flat.flatMap((commands) => commands ?? [])) {
    const parts = [
      ...command.prefix.filter((part) => part.type === 'Assignment'),
      ...(command.name ? [command.name] : []),
      ...command.args,
    ];
    const literal = parts.every((part) => isLiteral(part.type === 'Word' ? part : part.value));
    const values = parts.map((part) =>
      part.type === 'Word' ? part.value : `${part.name}=${part.value.type === 'Word' ? part.value.value : ''}`,
    );
    const writesFile = [...command.prefix, ...command.suffix].some(isWriteToFile);
    const start = values.findIndex((value) => !/^(\w+=|(cross-env|env|export)$)/.test(value));
    const words = start < 0 ? [] : values.slice(start);
    const own = Object.fromEntries(
      (start < 0 ? values : values.slice(0, start)).filter((value) => value.includes('=')).map(splitAssignment),
    );
    if ((values[0] === 'export' && words.length > 0) || (hasLocals && !literal)) return whole;
    if (words.length === 0 || words[0] === 'cd') {
      if (!literal) return whole;
      // A plain assignment reaches later commands only if its variable is exported already.
      const exported = Object.entries(own).filter(([name]) => values[0] === 'export' || name in env);
      hasLocals ||= exported.length < Object.keys(own).length;
      env = { ...env, ...Object.fromEntries(exported) };
      cwd = posix.join(cwd, words[1] ?? '.');
    } else if (!literal) {
      segments.push({
        text: line.slice(command.pos, command.end),
        words,
        literal,
        env,
        cwd,
        trail,
        script,
        tolerated: tolerated.has(command),
        writesFile,
      });
    } else {
      const inner = { ...scope, cwd, env: { ...env, ...own } };
      const followed = cwd === scope.cwd ? followCall(words, inner) : undefined;
      const text = line.slice(parts[start]!.pos, command.end);
      const patterns = parts.flatMap((part) =>
        part.type === 'Word' && isPattern(line.slice(part.pos, part.end)) ? part.value : [],
      );
      const found = followed ?? [{ text, words, literal, env: inner.env, cwd, trail, script, patterns, writesFile }];
      segments.push(...found.map((segment) => (tolerated.has(command) ? { ...segment, tolerated: true } : segment)));
    }
  }
  return segments;
}

/** A script with its `pre` and `post` scripts, as a package manager would run it. */
export function scriptSegments(name: string, scope: ScriptScope, args: string[] = []): Segment[] {
  const { hooks, scripts } = scope;
  const runs = (script: string): boolean =>
    script === name || (hooks !== 'never' && !(hooks === 'unless named' && String(scripts[name]).includes(script)));
  return [`pre${name}`, name, `post${name}`].filter(runs).flatMap((script) => {
    const body = scripts[script];
    if (typeof body !== 'string' || scope.trail.includes(script)) return [];
    return segmentsOf(script === name && args.length > 0 ? `${body} ${shellJoin(args)}` : body, {
      ...scope,
      trail: [...scope.trail, script],
      script: { folder: scope.cwd, name: script },
    });
  });
}

/** Segments as one line, to be run from `cwd`. */
export function joinSegments(segments: Segment[], cwd: string): string {
  return segments
    .map((segment) => {
      const setUp = [
        ...(segment.cwd === cwd ? [] : [`cd ${shellQuote(pathFrom(cwd, segment.cwd))}`]),
        ...Object.entries(segment.env).map(([name, value]) => `export ${name}=${shellQuote(value)}`),
      ];
      return setUp.length > 0 || (!segment.literal && segments.length > 1)
        ? `(${[...setUp, segment.text].join(' && ')})`
        : segment.text;
    })
    .join(' && ');
}

function isWriteToFile(part: Command['prefix' | 'suffix'][number]): boolean {
  return part.type === 'Redirect' && /^&?>[>|]?$/.test(part.operator) && part.target?.value.startsWith('/dev/') === false;
}

function splitAssignment(text: string): [string, string] {
  return [text.slice(0, text.indexOf('=')), text.slice(text.indexOf('=') + 1)];
}

const isPattern = (written: string): boolean => /[*?[{]/.test(written) && /^[\w@%+:,./*?[\]{}-]+$/.test(written);

function isLiteral(word: Word | { type: 'ArrayValue' }): boolean {
  if (word.type !== 'Word') return false;
  const parts = (word.parts ?? []).flatMap((part) => (part.type === 'DoubleQuoted' ? [...part.parts] : [part]));
  return parts.every((part) => part.type === 'BraceExpansion' || !EXPANSION.test(part.type));
}

/** `a && b` as its commands. What only hides an exit status, such as `|| true` or `| tee`, is dropped. */
function flatten(node: PipelineNode | AndOr, tolerated: Set<Command>): Command[] | undefined {
  if (node.type === 'Command') return [node];
  if (node.type !== 'AndOr' && node.type !== 'Pipeline') return undefined;
  if (node.type === 'Pipeline' && node.prefixes.length > 0) return undefined;
  const commands: Command[] = [];
  for (const [index, child] of node.commands.entries()) {
    const joined = index === 0 || node.operators[index - 1] === '&&';
    if (!joined && child.type === 'Command' && /^(true|:|exit|echo|tee|cat|tail|tap-\w+|faucet)$/.test(child.name?.value ?? '')) {
      const fails = child.name?.value === 'exit' && child.args[0]?.value !== '0';
      if (node.operators[index - 1] === '||' && !fails) for (const command of commands) tolerated.add(command);
      continue;
    }
    const inner = joined ? flatten(child, tolerated) : undefined;
    if (!inner) return undefined;
    commands.push(...inner);
  }
  return commands;
}

function followCall(words: string[], scope: ScriptScope): Segment[] | undefined {
  const [program = '', ...rest] = words.filter((word, index) => index > 3 || !/^(-s|--silent|--if-present)$/.test(word));
  const names = Object.keys(scope.scripts);
  const all = (matches: (name: string) => boolean): Segment[] =>
    names.filter(matches).flatMap((name) => scriptSegments(name, scope));

  if (/^(run-s|run-p|npm-run-all2?)$/.test(program)) {
    const end = rest.includes('--') ? rest.indexOf('--') : rest.length;
    // `{@}` stands for the words after `--`.
    const tasks = rest
      .slice(0, end)
      .filter((word) => !word.startsWith('-'))
      .map((task) => task.replace(/\{[@*]\}/, () => rest.slice(end + 1).join(' ')));
    if (tasks.some((task) => !/^[\w:*.-]+( [\w:=./ -]*)?$/.test(task))) return undefined;
    return tasks.flatMap((task) => {
      const [pattern = '', ...args] = task.split(' ').filter((word) => word !== '' && word !== '--');
      const source = pattern.replaceAll('.', '\\.').replace(/\*\*?/g, (stars) => (stars === '*' ? '[^:]*' : '.*'));
      return names.filter((name) => new RegExp(`^${source}$`).test(name)).flatMap((name) => scriptSegments(name, scope, args));
    });
  }
  if (/^(concurrently|conc)$/.test(program)) return followConcurrent(rest, scope);
  const call = calledScript([program, ...rest]);
  if (!call) return undefined;
  const { name, args } = call;
  if (program === 'pnpm' && /^\/.+\/$/.test(name)) return all((candidate) => matchesSafely(name.slice(1, -1), candidate));
  // npm keeps flags before `--` for itself, and they may aim the call at other packages.
  const forNpm = program === 'npm' && args.length > 0 && args[0] !== '--' && args[0]!.startsWith('-');
  const called: ScriptScope = program === 'node' ? { ...scope, hooks: 'never' } : scope;
  return names.includes(name) && !forNpm ? scriptSegments(name, called, args[0] === '--' ? args.slice(1) : args) : undefined;
}

/** Only where every task is a script and all must succeed. Otherwise one may be a server that the others need meanwhile. */
function followConcurrent(words: string[], scope: ScriptScope): Segment[] | undefined {
  if (words.some((word) => /^(-[ks]|--(kill-others|success(=.*)?))$/.test(word))) return undefined;
  const valued = /^(-[cnpmlt]|--(names|prefix(-colors|-length)?|max-processes|name-separator|timestamp-format|hide))$/;
  const tasks = words.filter((word, index) => !word.startsWith('-') && !valued.test(words[index - 1] ?? ''));
  const followed = tasks.map((task) => {
    const [, pattern, excluded] = /^(?:npm|pnpm|yarn|bun):([\w:*-]+)(?:\(!([\w:|-]+)\))?$/.exec(task) ?? [];
    if (pattern === undefined) return /^[\w:=./ -]+$/.test(task) ? followCall(task.split(' '), scope) : undefined;
    return Object.keys(scope.scripts)
      .filter((name) => matchesSafely(`^${pattern.replace('*', '.*')}$`, name) && !(excluded && matchesSafely(excluded, name)))
      .flatMap((name) => scriptSegments(name, scope));
  });
  return followed.includes(undefined) ? undefined : followed.flatMap((segments) => segments ?? []);
}

function matchesSafely(pattern: string, text: string): boolean {
  try {
    return new RegExp(pattern).test(text);
  } catch {
    return false;
  }
}
