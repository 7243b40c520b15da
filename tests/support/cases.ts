import { afterAll, beforeAll, expect, test } from 'vitest';
import { SteadyRepo } from './in-process.ts';
import { rules } from './repo.ts';

/** A policy under which a check runs no command, for rules that read the change alone. */
export const RUNS_NOTHING = `version: 1
checks:
  test: { command: node --test, when: ci }
  typecheck: { command: "true", when: ci }
  lint: { command: "true", when: ci }
`;

/**
 * One test for each `[name, before, after, findings]`. They share a repository, whose state stays warm: `before` is
 * committed over its files, and `after` written over that. Every finding counts, but for those on tests that are missing or still running.
 */
export function eachChange(files, cases, { tools = [], flags = ['--budget', '0'], ignored = [] } = {}) {
  let repo, cleanUp, base;
  beforeAll(() => {
    repo = SteadyRepo.of(files, tools, (work) => (cleanUp = work));
    base = repo.git('rev-parse', 'HEAD');
  });
  afterAll(() => cleanUp());
  test.for(cases)('%s', async ([, before, after, findings]) => {
    repo.git('reset', '--quiet', '--hard', base);
    repo.git('clean', '-qfd');
    if (Object.keys(before).length > 0) repo.write(before).commit();
    const verdict = await repo.write(after).run('check', '--full', ...flags);
    expect(verdict.error).toBeUndefined();
    const violations = verdict.violations.filter(
      ({ rule_id, message }) => !['test.missing', ...ignored].includes(rule_id) && !message.includes('did not finish in time'),
    );
    const asked = violations.map(({ needs_approval }) => needs_approval);
    const shown = rules({ violations }).map((rule, index) => (asked[index] ? rule.replace('block', 'ask') : rule));
    expect(shown).toEqual(findings);
  });
}
