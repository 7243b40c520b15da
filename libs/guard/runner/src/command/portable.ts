// Takes this machine's paths and private values out of what a command said, before any of it is stored.
import { maskerOfRun } from '@oguard/masking';
import type { Observed, RunEvidence, RunSpec } from '@oguard/model';
import { parseJson, rootsHidden } from '@oguard/os';

type Said = Pick<RunEvidence, 'output' | 'report' | 'journal'>;

interface Circumstances {
  env: NodeJS.ProcessEnv;
  observed: Observed | undefined;
  /** The worktree was searched for env files after an earlier run of the same process. */
  wasSearched?: boolean;
}

export function portable({ output, report, journal }: Said, spec: RunSpec, { env, observed, wasSearched }: Circumstances): Said {
  const hide = rootsHidden([spec.dir, spec.home]);
  // The guard's own analyses load no env file, and their reports are names from the code.
  const masker =
    spec.kind === 'api' || spec.kind === 'boundary'
      ? undefined
      : maskerOfRun(
          { ...spec, env, observed },
          { tags: true, searches: !wasSearched, isAboutCode: spec.kind === 'typecheck' || spec.kind === 'lint' },
        );
  // JSON that was cut short is no report, and no entry of a journal.
  const json = (text: string): string | undefined => {
    const document = parseJson(hide(text));
    return document === undefined ? undefined : JSON.stringify(masker ? masker.document(document) : document);
  };
  const plain = hide(output);
  const entries = journal
    ? `${journal
        .split('\n')
        .flatMap((line) => (line && json(line)) || [])
        .join('\n')}\n`
    : undefined;
  return {
    output: masker ? masker.text(plain) : plain,
    report: report === undefined ? undefined : json(report),
    journal: entries,
  };
}
