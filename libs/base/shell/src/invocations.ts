import { Holes } from './syntax/holes.ts';
import { walk } from './syntax/walk.ts';

export interface Invocation {
  /** The base name. */
  program: string;
  /** The program as it was typed. */
  path: string;
  /** What only a running shell could expand is left as it was written. */
  args: string[];
  /** The whole command can succeed though this one fails. */
  statusHidden: boolean;
}

/** Every simple command that would run, without its wrappers. Reads the text alone, and never throws. */
export function commandsIn(text: string): Invocation[] {
  const holes = new Holes();
  const found: Invocation[] = [];
  try {
    walk(text, '.', '~', holes, {
      call: ({ program, path, args, statusHidden }) => {
        found.push({
          program: holes.show(program),
          path: holes.show(path),
          args: args.map((arg) => holes.show(arg)),
          statusHidden,
        });
      },
    });
  } catch {
    // Past the limits, what was read so far is still true.
  }
  return found;
}
