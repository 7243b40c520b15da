// The text of `oguard contract`.
import { LAYERS } from '@oguard/contract';
import type { CompiledContract, CompiledRule } from '@oguard/model';
import { clip } from '@oguard/util';
import { section } from './layout.ts';
import type { Line } from './lines.ts';

const TITLES = {
  organisation: "The organisation's signed policy",
  global: 'Global policy',
  module: 'Module policies',
  task: 'The task',
  inferred: 'Inferred',
  default: 'Built in',
};

export function ruleText({ id, type, severity, provenance, terms, ignored }: CompiledRule): string {
  const details = Object.entries(terms)
    .filter(([, value]) => value !== undefined && !(Array.isArray(value) && value.length === 0))
    .map(([key, value]) => `${key}: ${typeof value === 'string' ? value : JSON.stringify(value)}`);
  const head = `${(severity ?? '').padEnd(6)}${type === 'built-in' ? id : `${type} ${id}`}`;
  return [
    head,
    clip(details.join('; '), 140),
    provenance === 'oguard' ? '' : `[${provenance}]`,
    ignored ? `(ignored: ${ignored})` : '',
  ]
    .filter(Boolean)
    .join('  ');
}

export function contractLines({ kind, goal, baseline, rules, awaiting_approval }: CompiledContract): Line[] {
  return [
    `Contract for a ${kind}, from ${baseline.slice(0, 10)}${goal ? `: ${goal}` : ''}`,
    ...LAYERS.flatMap((layer, index) =>
      section(`${index}. ${TITLES[layer]}`, rules.filter((rule) => rule.layer === layer).map(ruleText)),
    ),
    ...section('Not in force until a person approves', awaiting_approval),
  ];
}
