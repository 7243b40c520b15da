// Tries the tests that are offered as proof, until each has noticed a break or has met them all.
import type { Break, Experiment, TriedTest } from '@oguard/model';
import { variantsFor } from '../breaks/variants.ts';
import type { Attempt, Breaker } from './breaker.ts';
import type { Coverage, CoveredFile, CoveredTest } from './coverage.ts';

/** For one test file. It bounds the time that no budget does. */
const MOST_TRIALS = 40;

export class OfferedFile {
  private readonly emptyings: Set<number>;

  constructor(
    private readonly file: CoveredFile,
    private readonly tests: CoveredTest[],
    private readonly sites: Experiment['sites'],
    private readonly coverage: Coverage,
    private readonly breaker: Breaker,
  ) {
    this.emptyings = new Set(sites.filter(({ kind }) => kind === 'body').map(({ id }) => id));
  }

  /** `firstChoices` are the sites that line proof would try anyway. */
  async tryAll(firstChoices: ReadonlySet<number>): Promise<void> {
    const rank = ({ site }: Break): number => (this.emptyings.has(site) ? 2 : firstChoices.has(site) ? 0 : 1);
    for (let trials = 0; trials < MOST_TRIALS; trials++) {
      const open = this.tests.filter((test) => !this.isHeld(test));
      const untried = open.flatMap((test) => this.breaksFor(test).filter((each) => !this.attemptAt(each)));
      // What a function does last is the likeliest to be asserted.
      const [next] = untried.toSorted((a, b) => rank(a) - rank(b) || b.site - a.site);
      if (!next) return;
      await this.breaker.attempt(next, [this.file]);
    }
  }

  results(): TriedTest[] {
    return this.tests.map((test) => {
      const { file, name, line, hits } = test;
      const reached = this.breaksFor(test);
      const noticed = this.noticedBy(test);
      const unnoticed = reached.filter((each) => this.attemptAt(each)?.passed.has(name));
      const isThorough = reached.every((each) => unnoticed.includes(each) || this.attemptAt(each)?.noticed.has(name));
      return { file, name, line, ran: [...hits.keys()], noticed, unnoticed, isThorough };
    });
  }

  private attemptAt(each: Break): Attempt | undefined {
    return this.breaker.attemptsAt(each).get(this.file.file);
  }

  private noticedBy({ name }: CoveredTest): TriedTest['noticed'] {
    return this.breaker.breaks.flatMap((each) => {
      const by = this.attemptAt(each)?.noticed.get(name);
      return by ? { ...each, by } : [];
    });
  }

  private isHeld(test: CoveredTest): boolean {
    return this.noticedBy(test).some(({ site, by }) => by === 'assertion' && !this.emptyings.has(site));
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
