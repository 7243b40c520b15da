import type { Installed } from '@oguard/hosts';
import { NO_SURVEY, surveyLines } from './survey.ts';

const SHOWN_COMMANDS = 20;
const DONE = { installed: 'Installed in', unchanged: 'Already in', removed: 'Removed, so that it runs only once, from' };

export const installDocument = ({ survey = NO_SURVEY, ...installed }: Installed): object => ({
  ...installed,
  commands: installed.commands ?? [],
  ...survey,
});

export const installText = ({ hosts = [], command: call, changes, commands, notes, problems, survey }: Installed): string =>
  [
    ...(call ? ['Nothing to install. For each event, run this with its JSON on stdin:', `  ${call}`] : []),
    ...hosts.map(({ host, found, installed }) => `Found ${host}, by ${found}${installed ? '' : ', and could not set it up'}`),
    ...changes.map(({ file, action }) => `${DONE[action]} ${file}`),
    ...(commands ? commandLines(commands) : ['In each repository the guard will run the commands that `oguard init` lists.']),
    ...notes,
    ...problems.map(({ message, next_action }) => `${message}\n  next: ${next_action}`),
    ...(survey ? surveyLines(survey) : []),
  ].join('\n');

function commandLines(commands: NonNullable<Installed['commands']>): string[] {
  if (commands.length === 0) return [];
  const rest = commands.length - SHOWN_COMMANDS;
  return [
    'The guard will run these commands, as far as a change affects them:',
    ...commands.slice(0, SHOWN_COMMANDS).map(({ project, kind, command }) => `  ${kind.padEnd(9)} ${command}  [${project}]`),
    ...(rest > 0 ? [`  and ${rest} more, which --format json lists`] : []),
  ];
}
