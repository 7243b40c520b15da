import type { StepGate, Survey } from '@oguard/model';
import { GuardError, messageOf } from '@oguard/util';
import { openRepository } from '../repository.ts';

/** Tries the repository's commands and names its blind spots. Whatever stops that is a blind spot too. `cwd`'s projects go first. */
export async function surveyRepository(cwd: string, gate: StepGate): Promise<Survey> {
  try {
    const { survey } = await import('../survey/survey.ts');
    const repository = openRepository(cwd, gate);
    return await survey(repository, cwd);
  } catch (error) {
    const message = `The commands cannot be listed yet. ${messageOf(error)}`;
    const next_action =
      error instanceof GuardError ? error.nextAction : 'Run `oguard plan` with OGUARD_DEBUG=1 to see where it fails.';
    return { blind_spots: [{ code: 'unreadable', message, next_action, projects: [] }], tried: [], untried: [] };
  }
}
