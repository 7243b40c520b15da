import { BUILT_IN_RULES, meaningOf, type CompiledRule, type ExplainedRule } from '@oguard/model';

/** The types of policy entry that set a built-in rule off, though their ids are others. */
const FEEDS: Record<string, string[]> = {
  'diff.too-large': ['limit'],
  'licence.denied': ['licences'],
  'api.breaking': ['exports'],
  'schema.breaking': ['schema'],
  'acceptance.unknown': ['criterion'],
  'acceptance.violated': ['criterion'],
  'metric.not-improved': ['metric'],
};

export function explainRule(id: string, rules: CompiledRule[]): ExplainedRule {
  const sources = rules.filter(
    (rule) =>
      rule.id === id || (BUILT_IN_RULES.has(id) && FEEDS[id]?.includes(rule.type)) || Reflect.get(rule.terms, 'rule') === id,
  );
  const builtIn = sources.find(({ type }) => type === 'built-in');
  const stated = sources.findLast((rule) => rule.type === 'severity' && rule.layer !== 'module' && !rule.ignored);
  const own = (stated ?? sources.find((rule) => rule.severity))?.severity ?? 'block';
  const isLater = sources.some((rule) => ['final', 'ci'].includes(Reflect.get(rule.terms, 'when') as string));
  return {
    id,
    meaning: meaningOf(id),
    severity: builtIn
      ? { ...(builtIn.terms as Pick<ExplainedRule['severity'], 'fast'>), final: builtIn.severity! }
      : { fast: isLater ? 'silent' : own, final: own },
    sources,
  };
}
