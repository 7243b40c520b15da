import { BUILT_IN_RULES } from '@oguard/verdict';

/** Throws if one of a plugin's rules has the id of a built-in rule. */
export function refuseBuiltInNames(rules: string[]): void {
  if (rules.some((rule) => BUILT_IN_RULES.has(rule)))
    throw new Error('its default export.rules must be named unlike any built-in rule');
}
