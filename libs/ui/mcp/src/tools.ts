// What a model is told about the tools. It pays for each word in every conversation.
import type { ToolName } from './inputs.ts';

export interface Tool {
  description: string;
  /** `writes` changes the contract, `runs` starts the repository's commands, `closes` does one after the other, and `reads` neither. */
  effect: 'writes' | 'runs' | 'closes' | 'reads';
}

export const TOOLS: Record<ToolName, Tool> = {
  start: {
    description: 'Declare a task before you edit, and open a session. A bugfix or a feature needs a test that fails without it.',
    effect: 'writes',
  },
  check: {
    description:
      'Run the tests, type checks and rules that your change can affect. Says what it broke and what is left to prove.',
    effect: 'runs',
  },
  prove: { description: 'Bind a test or a check to a criterion of the task. The next check runs it.', effect: 'writes' },
  amend: {
    description: 'Change the task. Lists are added to. Once the work has begun, a change that loosens it waits for a person.',
    effect: 'writes',
  },
  finish: { description: 'Run the final check, and close the session if nothing blocks.', effect: 'closes' },
  status: { description: 'Show the open task, its last verdict, what waits for a person and what is running.', effect: 'reads' },
  explain: {
    description: 'Say why a check runs or is skipped, which tests run a line, or what a rule or finding means.',
    effect: 'reads',
  },
};

export const INSTRUCTIONS = [
  'Objective Guard (oguard) tells you what your change broke and what is left to prove.',
  'Call start before a task, check after edits, and finish when you are done. Mend each block by its next_action.',
  'Where an answer says to run `oguard check` or the like, call the tool of that name.',
  'Only the user can approve: when next is ask_human, tell them what waits.',
].join(' ');
