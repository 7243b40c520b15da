// A checker ends by counting what it found. That tells a whole report from one that was cut short, or is in a form that is not known.
import type { CheckReport, CodeError, Outcome } from '@oguard/model';
import { clip, counted } from '@oguard/util';

const KEPT_OUTPUT = 20_000;

export function unreadable(tool: string, cause: string): CheckReport {
  return {
    problem: {
      reason: `The output of ${tool} cannot be read: ${cause}`,
      nextAction: "Run the reproduce command to see why. If the tool's version is at fault, use one that the guard supports.",
    },
  };
}

/** For a run with no count. One that fails has crashed, and the baseline tells whether the change made it do so. */
export function unfinished(tool: string, { exitCode, output }: Outcome): CheckReport {
  const said = output.trim();
  if (exitCode === 0)
    return unreadable(tool, said === '' ? 'it printed nothing' : `it ends in "${clip(said.split('\n').at(-1)!, 120)}"`);
  return { errors: [{ message: `${said.slice(-KEPT_OUTPUT)}\n(exit status ${exitCode})`.trim() }], incomplete: true };
}

/** `count` is how many problems the tool says that there are, of the kinds that fail it. */
export function countedErrors(tool: string, diagnostics: CodeError[], count: number, outcome: Outcome): CheckReport {
  if (diagnostics.length !== count)
    return unreadable(tool, `it counts ${counted(count, 'problem')}, and ${diagnostics.length} could be read`);
  return count === 0 && outcome.exitCode !== 0 ? unfinished(tool, outcome) : { diagnostics };
}
