// What an agent is told about the guard. `program` is the shell text that starts it.
import type { Contract } from '@oguard/model';
import { clip } from '@oguard/util';

const PROMISING =
  'To promise a check, show a fenced block tagged oguard-evidence: {"version":1,"kind":"test","claim":"TEXT","evidence":{"tool":"shell","command":"npm test"},"accept":[{"predicate":"exit_code","equals":0}],"blocking":"completion"}';

/** When a conversation starts. */
export const greeting = (program: string): string =>
  [
    'Objective Guard (oguard) checks each edit, and holds your stop for what you broke or weakened. To have a task proven too, first declare your objective:',
    `  ${program} start --goal "TEXT" --kind bugfix|feature|refactor --quiet [--acceptance "TEST TITLE"]`,
    'A bugfix or feature needs a test that fails without it. Your stop closes the task. Only the user can approve.',
    PROMISING,
  ].join('\n');

/** For an AGENTS.md, which an agent may read with no hook installed. */
export const instructions = (program: string): string =>
  `${greeting(program)}\nWhere no hook runs, \`oguard check\` gives the verdict and \`oguard finish\` closes the task.`;

/** When the user asks for something while an objective is open. */
export const openObjectiveLine = ({ kind, goal }: Contract): string =>
  `oguard: The ${kind} "${clip(goal.replace(/\s+/g, ' '), 80)}" is open. To go on with it, run \`oguard check\`. For other work, ignore it or replace it: \`oguard start --goal TEXT --replace\`.`;
