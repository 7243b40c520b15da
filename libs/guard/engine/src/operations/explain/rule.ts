import type { CompiledRule, ExplainedRule } from '@oguard/model';
import { builtInRule, meaningOf } from '@oguard/verdict';

export function explainRule(id: string, rules: CompiledRule[]): ExplainedRule {
  const sources = rules.filter(
    (rule) => rule.id === id || builtInRule(id)?.setOffBy?.includes(rule.type) || Reflect.get(rule.terms, 'rule') === id,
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
