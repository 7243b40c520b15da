import type { Facts } from '../facts/facts.ts';
import type { Finding } from '../finding.ts';
import { defineRule, WARNS } from '../rule.ts';

export const dependencyAdded = defineRule({
  id: 'dependency.added',
  severity: WARNS,
  meaning: 'A manifest gains a package that the baseline did not declare.',
  on: {
    change: ({ newDependencies }: Facts<'newDependencies'>) =>
      newDependencies.map(({ file, name, line }): Finding => ({
        identity: `${file} ${name}`,
        file,
        line,
        message: `${name} is a new dependency.`,
        evidence: `No manifest of the baseline declares ${name}.`,
        reproduce: { via: 'diff', path: file },
        nextAction: 'Keep it only if the objective needs it.',
      })),
  },
});
