// The fast check after an edit, and what of it is news to the agent.
import { GuardError, isGuardFile, isProse, topicOf, type Reply, type Verdict, type Violation } from '@oguard/model';
import { declaration, findingsForAgent } from '@oguard/report';
import { digest } from '@oguard/system';
import { verdictFor } from './judging.ts';
import { aboutOthers, ownSession } from './ownership.ts';
import { changedSince, taskStart } from './progress.ts';
import { joined, type Scene } from './scene.ts';
import { oweAnswer } from './unanswered.ts';

const isAboutPending = ({ rule_id, message }: Violation): boolean =>
  rule_id === 'check.unknown' && message.endsWith('did not finish in time.');

/** Missing tests are for the wrap-up: while the agent writes, they are only not written yet. */
export const worthTelling = ({ violations }: Verdict): Violation[] =>
  violations.filter((violation) => violation.rule_id !== 'test.missing' && !isAboutPending(violation));

/** The agent must never be told to undo what the user did. */
export function forAgent({ conversation: { usersFiles = [] } }: Scene, verdict: Verdict): Violation[] {
  return worthTelling(verdict).filter(({ rule_id, file }) => !(rule_id.startsWith('scope.') && usersFiles.includes(file)));
}

/** Notes a verdict's findings as told, and returns those that were not. One that went away is news if it comes back. */
export function newsIn(scene: Scene, verdict: Verdict): Violation[] {
  const violations = forAgent(scene, verdict);
  const isPartial = verdict.pending.length > 0;
  // A question is told once, however often its file is edited, and once more after each approval of it.
  const approvals = violations.some(({ topic }) => topic) ? scene.store.findings.approvals() : [];
  const keyOf = (violation: Violation): string =>
    topicOf(violation) + (approvals.find((approval) => topicOf(approval) === violation.topic)?.id ?? '');
  return scene.update((conversation) => {
    const { told } = conversation;
    // After a block the rest is cancelled, and there is nothing to wait for.
    conversation.awaiting = isPartial && scene.store.jobs.states().length > 0;
    conversation.told = [...new Set([...violations.map(keyOf), ...(isPartial ? told : [])])].slice(0, 1000);
    const news = violations.filter((violation) => !told.includes(keyOf(violation)));
    if (news.length > 0 && scene.event.type !== 'stop') oweAnswer(scene, conversation);
    return news;
  });
}

async function check(scene: Scene, budget?: number): Promise<{ verdict?: Verdict; reply: Reply }> {
  try {
    const verdict = await verdictFor(scene, 'fast', budget);
    const news = newsIn(scene, verdict);
    const lead = budget === 0 ? 'oguard: A check of your last edit has finished.' : 'oguard: New since your last edit:';
    return { verdict, reply: news.length > 0 ? { context: findingsForAgent(lead, news, 'oguard check') } : {} };
  } catch (error) {
    scene.update((conversation) => (conversation.awaiting = false));
    if (!(error instanceof GuardError) || /^(internal|state-)/.test(error.code)) throw error;
    if (error.code === 'no-commit') return { reply: {} };
    scene.log(error);
    return {
      reply: scene.isFirst(digest(error.message))
        ? { context: `oguard could not check your edit: ${error.message} ${error.nextAction}` }
        : {},
    };
  }
}

export async function afterEdit(scene: Scene): Promise<Reply> {
  ownSession(scene);
  const { verdict, reply } = await check(scene);
  if (!verdict?.impact.files.length) return reply;
  const undeclared =
    verdict.session === null && changedSince(scene, taskStart(scene).tree).some((path) => !isProse(path) && !isGuardFile(path));
  const reminder =
    undeclared && scene.isFirst('declare')
      ? `oguard: You are editing with no objective. Declare it: ${declaration(scene.program)}`
      : undefined;
  return joined(reply, { context: reminder }, aboutOthers(scene));
}

export const lateResults = async (scene: Scene): Promise<Reply> => (await check(scene, 0)).reply;
