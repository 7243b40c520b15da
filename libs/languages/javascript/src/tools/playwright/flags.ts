import { flagList, splitArguments, type Arguments, type Grammar } from '../arguments.ts';

const PLAYWRIGHT: Grammar = {
  valued: flagList(
    `-c -g -G -gv -j --add-reporter --browser --config --global-timeout --grep --grep-invert --last-failed-file --max-failures
    --only-changed --output --project --repeat-each --reporter --retries --run-agents --shard --shuffle --timeout --trace
    --tsconfig --ui-host --ui-port --update-source-method --workers`,
  ),
  dropped: flagList(
    `-x --add-reporter --debug --headed --last-failed* --max-failures --only-changed --output --pass-with-no-tests --reporter
    --run-agents --shard --ui-* --update-*`,
  ),
};

/** `--project` takes every word up to the next flag. Here each gets a flag of its own. */
export function playwrightArguments(args: string[]): Arguments {
  let inProjects = false;
  const spelled = args.flatMap((word) => {
    if (word.startsWith('-')) inProjects = word === '--project';
    if (!inProjects) return word;
    return word === '--project' ? [] : `--project=${word}`;
  });
  return splitArguments(spelled, PLAYWRIGHT);
}
