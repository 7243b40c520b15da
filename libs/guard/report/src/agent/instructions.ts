// What an agent is told about the guard when a conversation starts.

/** How to declare an objective. `program` is the shell text that starts the guard. */
export const declaration = (program: string): string =>
  `${program} start --goal "TEXT" --kind KIND [--scope 'GLOB'] [--acceptance "TEXT"]`;

export const instructions = (program: string): string =>
  [
    'Objective Guard (oguard) watches this repository. Before you edit, declare your objective:',
    `  ${declaration(program)}`,
    'KIND is bugfix, feature, refactor, improvement, migration, maintenance or investigation. A bugfix or a feature needs a test that fails without it. A test titled like a criterion proves it.',
    '`oguard check` gives the verdict; mend what it blocks, and end with `oguard finish`. To loosen your terms, ask with `oguard amend` or `oguard except`. Only the user can approve.',
    PROMISING,
  ].join('\n');

const PROMISING =
  'To promise a check, show a fenced block tagged oguard-evidence: {"version":1,"kind":"test","claim":"TEXT","evidence":{"tool":"shell","command":"npm test"},"accept":[{"predicate":"exit_code","equals":0}],"blocking":"completion"}';
