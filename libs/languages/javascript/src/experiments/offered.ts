// Tries the tests that are offered as proof, until one of each group has noticed a break or all have met them all.
import type { Break, Experiment, OfferedTests, SiteKind, TriedTest, Variant } from '@oguard/model';
import { variantsFor } from '../breaks/variants.ts';
import type { Attempt, Breaker } from './breaker.ts';
import type { Coverage, CoveredFile, CoveredTest } from './coverage.ts';

/** For one test file. It bounds the time that no budget does. */
const MOST_TRIALS = 40;
/** Most tests notice one of the first few. After those, the breaks go first without which a test cannot be called vacuous. */
const HOPEFUL_TRIALS = 3;
/** These give another value of the same type, which a test of presence or shape should not notice. */
const OF_VALUE: Variant[] = ['negated', 'plus-one', 'other-text', 'shorter', 'longer', 'null'];

export class OfferedFile {
  readonly tests: CoveredTest[];
  private readonly kinds: Map<number, SiteKind>;

  constructor(
    private readonly file: CoveredFile,
    private readonly offered: OfferedTests,
    private readonly sites: Experiment['sites'],
    private readonly coverage: Coverage,
    private readonly breaker: Breaker,
  ) {
    const names = new Set(offered.groups.flat());
    this.tests = file.tests.filter(({ name }) => names.has(name));
    this.kinds = new Map(sites.map(({ id, kind }) => [id, kind]));
  }

  /** `firstChoices` are the sites that line proof would try anyway. */
  async tryAll(firstChoices: ReadonlySet<number>): Promise<void> {
    for (let trials = 0; trials < MOST_TRIALS; trials++) {
      const rank = (each: Break): number => {
        if (trials >= HOPEFUL_TRIALS && this.isEssential(each)) return 0;
        return this.isEmptying(each) ? 3 : firstChoices.has(each.site) ? 1 : 2;
      };
      const untried = this.openTests().flatMap((test) => this.breaksFor(test).filter((each) => !this.attemptAt(each)));
      // What a function does last is the likeliest to be asserted.
      const [next] = untried.toSorted((a, b) => rank(a) - rank(b) || b.site - a.site);
      if (!next) return;
      await this.breaker.attempt(next, [this.file]);
    }
  }

  results(): TriedTest[] {
    return this.tests.map((test) => {
      const { file, name, line, hits } = test;
      const owed = this.breaksFor(test).filter((each) => this.isEssential(each) || this.attemptAt(each));
      const noticed = this.noticedBy(test);
      const unnoticed = owed.filter((each) => this.attemptAt(each)?.passed.has(name));
      const isThorough = owed.every((each) => unnoticed.includes(each) || noticed.some((other) => isSame(other, each)));
      return { file, name, line, ran: [...hits.keys()], noticed, unnoticed, isHeld: this.isHeld(test), isThorough };
    });
  }

  private openTests(): CoveredTest[] {
    const held = new Set(this.tests.filter((test) => this.isHeld(test)).map(({ name }) => name));
    const open = new Set(this.offered.groups.filter((group) => !group.some((name) => held.has(name))).flat());
    return this.tests.filter(({ name }) => open.has(name));
  }

  private isEmptying({ site }: Break): boolean {
    return this.kinds.get(site) === 'body';
  }

  /** A test that something does not happen can notice only a condition. */
  private isEssential(each: Break): boolean {
    return this.isEmptying(each) || this.kinds.get(each.site) === 'condition';
  }

  private attemptAt(each: Break): Attempt | undefined {
    return this.breaker.attemptsAt(each).get(this.file.file);
  }

  /** A break that keeps the file from loading is a crash for each of its tests. */
  private noticedBy({ name }: CoveredTest): TriedTest['noticed'] {
    return this.breaker.breaks.flatMap((each) => {
      const attempt = this.attemptAt(each);
      const by = attempt?.noticed.get(name) ?? (attempt?.noticed.has('') ? 'crash' : undefined);
      return by ? { ...each, by } : [];
    });
  }

  private isHeld(test: CoveredTest): boolean {
    const noticed = this.noticedBy(test).filter(({ by }) => by === 'assertion');
    if (!this.offered.vague.includes(test.name)) return noticed.some((each) => !this.isEmptying(each));
    // A wrong value on the way may end in no result at all. That shows little of a test that took a wrong one before.
    const tookWrongValue = this.breaksFor(test).some(
      (each) => OF_VALUE.includes(each.variant) && this.attemptAt(each)?.passed.has(test.name),
    );
    return noticed.some(({ variant }) => variant === 'negated' || (OF_VALUE.includes(variant) && !tookWrongValue));
  }

  /** A test that runs none of the change may still assert what an earlier test left, so it meets that test's emptyings. */
  private breaksFor(test: CoveredTest): Break[] {
    const runsChange = this.sites.some(({ id }) => test.hits.has(id));
    return this.sites.flatMap(({ id, kind }) => {
      const types = [test, this.file.outside].flatMap(({ hits }) => hits.get(id) ?? []);
      const isLeftOver = !runsChange && kind === 'body' && this.coverage.testsRunning(this.file, id).length > 0;
      if (types.length === 0 && !isLeftOver) return [];
      // A value is broken alike for all tests. A condition is turned from what this test saw.
      const seen = kind === 'value' ? this.coverage.typesAt(id) : new Set(types.flatMap((each) => [...each]));
      return variantsFor(kind, seen).map((variant) => ({ site: id, variant }));
    });
  }
}

const isSame = (one: Break, other: Break): boolean => one.site === other.site && one.variant === other.variant;
