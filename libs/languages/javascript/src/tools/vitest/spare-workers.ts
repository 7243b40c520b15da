// From Vitest 4 on, a test file's process is started only when that file's turn comes. A runner that stays alive starts it beforehand.
import childProcess, { type ChildProcess, type ForkOptions } from 'node:child_process';
import { syncBuiltinESMExports } from 'node:module';

const WORKER = /[\\/]vitest[\\/]dist[\\/]workers[\\/]forks\.js$/;
/** An edit seldom has more files to run at once, and each spare holds memory. */
const MOST_SPARES = 2;

type Recipe = [script: string, args: string[], options: ForkOptions];

/** Processes that have loaded Vitest's own code and nothing else. Each serves one file, if that asks for the very same start. */
export class SpareWorkers {
  private readonly fork = childProcess.fork;
  private spares: { recipe: string; child: ChildProcess }[] = [];
  /** How the first workers of the last run were started. */
  private used: Recipe[] = [];

  /** `isBusy`: runs follow each other with no pause, so a spare is replaced as it is taken. */
  constructor(private readonly isBusy = false) {
    childProcess.fork = ((...given: Recipe) => (WORKER.test(String(given[0])) ? this.take(given) : this.fork(...given))) as never;
    syncBuiltinESMExports();
  }

  /** Call it between runs. */
  refill(): void {
    const wanted = this.used.splice(0);
    if (wanted.length === 0) return;
    const recipes = wanted.map((recipe) => JSON.stringify(recipe));
    for (const { child } of this.spares.filter(({ recipe }) => !recipes.includes(recipe))) child.kill();
    this.spares = this.spares.filter(({ recipe, child }) => child.connected && recipes.includes(recipe));
    for (const recipe of wanted.slice(0, MOST_SPARES - this.spares.length)) this.add(recipe);
  }

  private take(given: Recipe): ChildProcess {
    if (this.used.length < MOST_SPARES) this.used.push(structuredClone(given));
    const at = this.spares.findIndex(({ recipe, child }) => child.connected && recipe === JSON.stringify(given));
    const worker = at < 0 ? this.fork(...given) : this.spares.splice(at, 1)[0]!.child;
    // The first run keeps the cores busy with compiling, so it starts only one.
    while (this.isBusy && this.spares.length < this.used.length) this.add(given);
    return worker;
  }

  private add(recipe: Recipe): void {
    this.spares.push({ recipe: JSON.stringify(recipe), child: this.fork(...recipe).on('error', () => {}) });
  }
}
