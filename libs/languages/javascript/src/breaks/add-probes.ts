// Compiles every break of a file's changed lines into it at once. Each stays off until an experiment turns it on.
import type { ProbedFile } from '@oguard/model';
import { isTypeScript } from '@oguard/util';
import { isComponent, parseFile } from '../syntax/parse.ts';
import { SiteFinder } from './find-sites.ts';
import { ProbeList } from './probe-list.ts';
import { applyWraps, type Wrap } from './wraps.ts';

/**
 * Declared at the end, so that lines keep their places, and as functions, so that they exist before the file has run.
 * Where no experiment is on, as in a build, they do nothing. The types keep those of the file's exports as they were.
 */
function helpers(isTyped: boolean): string {
  const typed = (text: string): string => (isTyped ? text : '');
  return `
function __og(id${typed(': number')})${typed(': false')} { return __ogv(id, false, true); }
function __ogv${typed('<T>')}(id${typed(': number')}, value${typed(': T')}, isEntry${typed('?: boolean')})${typed(': T')} {
  var probe = __ogv.probe || (__ogv.probe = globalThis.__oguardProbe || globalThis.process && globalThis.process.__oguardProbe);
  return probe ? probe(id, value, isEntry) : value;
}
function __ogr(...given${typed(': unknown[]')})${typed(': unknown')} {
  var record = globalThis.process && globalThis.process.__oguardRecord;
  return record && record.apply(null, given);
}
${typed('declare namespace __og { const nothing: never; }')}
`;
}

/** Undefined for a file that cannot take probes. `nextId` numbers those of all the files of a change. `recorders` are a replay's. */
export function addProbes(
  path: string,
  text: string,
  changed: ReadonlySet<number>,
  nextId: () => number,
  recorders: Wrap[] = [],
): ProbedFile | undefined {
  const parsed = parseFile(path, text);
  if (isComponent(path) || parsed.error || parsed.source !== text) return undefined;
  const probes = new ProbeList(parsed, nextId);
  new SiteFinder(parsed, changed, probes).find();

  const loaded = nextId();
  const isTyped = isTypeScript(path);
  const body = applyWraps(text, [...recorders, ...probes.wraps]);
  const withHelpers = `${body}\n;__og(${loaded});${helpers(isTyped)}`;
  const probed = isTyped ? withHelpers.replace(/^(#!.*\r?\n)?/, '$&// @ts-nocheck\n') : withHelpers;
  if (parseFile(path, probed).error) return undefined;
  const { lines, blocks, functions, sites } = probes;
  return { path, text: probed, loaded, lines, blocks, functions, sites };
}
