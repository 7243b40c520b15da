// OpenCode has no stop hook, no way to ask, and no channel for context. Each is made here from what it does have.
import { setTimeout as sleep } from 'node:timers/promises';
import { mayHoldPromise } from '@oguard/promises';
import { callHook, type Answer, type HookProgram } from '../bridge.ts';
import { Conversations } from '../conversations.ts';

interface Context {
  directory: string;
  client: {
    session: Record<'prompt' | 'promptAsync', (request: object) => Promise<unknown>>;
    tui: { showToast(request: object): Promise<unknown> };
  };
}

interface BusEvent {
  type: string;
  properties?: {
    sessionID?: string;
    info?: { id: string; sessionID?: string; parentID?: string; role?: string; modelID?: string; variant?: string };
    part?: { type: string; messageID: string; sessionID: string };
  };
}

type Call = { sessionID: string; tool?: string; callID?: string; messageID?: string; variant?: string; args?: Arguments };
type Arguments = { command?: string; workdir?: string; filePath?: string; patchText?: string; prompt?: string };
type Result = {
  output?: string;
  content?: object[];
  isError?: boolean;
  metadata?: { exit?: number | null; truncated?: boolean };
};
type Message = {
  message?: { agent?: string; model?: { providerID: string; modelID: string; variant?: string } };
  parts: { type: string; text?: string; synthetic?: boolean }[];
};

/** Text that leads up to a tool call, and so is not the last of its turn. */
const LEADS_ON =
  /:$|(^|[.!?]\s+|\n)((now|next|first|then),? )?(let me|let's|i'll|i will|i'm going to|i need to)\b(?! know)[^\n]*$/i;
const TOOL_GRACE_MS = 300;

class Refusal extends Error {}

/** OpenCode takes any error for a refusal, so a fault of ours goes to the hook's log instead. */
export function createPlugin(context: Context, program: HookProgram): object {
  const guarded = Object.entries(callbacks(context, program)).map(([hook, callback]) => [
    hook,
    async (...given: never[]): Promise<void> => {
      try {
        await callback(...given);
      } catch (error) {
        if (error instanceof Refusal) throw error;
        await callHook(program, context.directory, { hook: `unreadable-${hook}` });
      }
    },
  ]);
  return Object.fromEntries(guarded) as object;
}

function callbacks({ client, directory }: Context, program: HookProgram): Record<string, (...given: never[]) => Promise<void>> {
  const conversations = new Conversations();
  const stopping = new Set<Promise<unknown>>();
  // `opencode run` exits at the first idle moment, and shows no toast.
  const isHeadless = process.argv.slice(1).includes('run');

  async function send(payload: object): Promise<Answer> {
    const answer = await callHook(program, directory, payload);
    if (answer.notice && isHeadless) console.error(answer.notice);
    // Findings take several lines. One line comes after every task, and must not look like an alarm.
    const look = answer.notice?.includes('\n') ? { variant: 'warning', duration: 30_000 } : { variant: 'info', duration: 15_000 };
    if (answer.notice) void quietly(() => client.tui.showToast({ body: { message: answer.notice, ...look } }));
    return answer;
  }

  const bus = (type: string, sessionID: string): object => ({ hook: 'event', event: { type, properties: { sessionID } } });
  const end = (ids: string[]): Promise<unknown> =>
    Promise.all(ids.map((sessionID) => send({ hook: 'dispose', input: { sessionID } })));
  const begin = (id: string, payload: object, left: string[] = []): Promise<void> =>
    (conversations.of(id).begun = end(left).then(
      async () => void (conversations.of(id).lastingContext = (await send(payload)).context),
    ));
  const begun = (id: string): Promise<void> =>
    conversations.of(id).begun ?? begin(id, { hook: 'resume', input: { sessionID: id } });

  async function stop(id: string, how: 'prompt' | 'promptAsync'): Promise<void> {
    const conversation = conversations.of(id);
    const { reason, context } = await send({ ...bus('session.idle', id), text: conversation.text, ...conversation.who });
    const text = [reason, context].filter(Boolean).join('\n');
    conversation.settled = text === '';
    const body = {
      ...conversation.settings,
      parts: [{ type: 'text', text, synthetic: true }],
      ...(how === 'prompt' ? { noReply: true } : {}),
    };
    if (text !== '') await quietly(() => client.session[how]({ path: { id }, body }));
  }

  async function aboutTool(
    hook: string,
    { sessionID, tool, callID }: Call,
    given: Arguments | undefined,
    result?: Result,
  ): Promise<Answer> {
    const { command, workdir, filePath, patchText, prompt } = given ?? {};
    const [id, args] = [conversations.rootOf(sessionID), { command, workdir, filePath, patchText, prompt }];
    conversations.of(sessionID).settled = false;
    await begun(id);
    // A promise may be shown while its tool is already running.
    await conversations.of(id).heard;
    const { output, content, isError, metadata: { exit, truncated } = {} } = result ?? {};
    return send({
      hook,
      input: { sessionID: id, tool, callID, args },
      output: { args, output, content, isError, metadata: { exit, truncated } },
      ...conversations.of(id).who,
    });
  }

  return {
    async event({ event: { type, properties: { sessionID, info, part } = {} } }: { event: BusEvent }): Promise<void> {
      const id = sessionID ?? part?.sessionID ?? info?.sessionID ?? info?.id;
      if (id === undefined) return;
      if (type === 'session.created' && info?.parentID) conversations.adopt(id, info.parentID);
      if (conversations.isChild(id)) return;
      // A person who opens a new session has left those that are idle.
      const left = type === 'session.created' ? conversations.begun.filter((other) => conversations.of(other).settled) : [];
      if (type === 'session.created' || type === 'session.compacted') await begin(id, bus(type, id), left);
      else if (type === 'session.deleted') await send(bus(type, id));
      else if (type === 'session.error') conversations.of(id).settled = true;
      else if (info?.role === 'assistant') conversations.of(id).who = { model: info.modelID, variant: info.variant ?? 'unknown' };
      else if (part?.type === 'tool') conversations.of(id).callsTools = part.messageID;
      else if (type === 'session.idle' && !conversations.of(id).settled) {
        conversations.of(id).settled = true;
        const work = stop(id, 'promptAsync');
        stopping.add(work);
        await work.finally(() => stopping.delete(work));
      }
    },

    async 'chat.message'({ sessionID, variant }: Call, { message: { agent, model } = {}, parts }: Message): Promise<void> {
      const typed = parts.filter(({ type, synthetic }) => type === 'text' && !synthetic);
      // A subagent's prompt was written by the agent, and must never count as the user's.
      if (typed.length === 0 || conversations.isChild(sessionID)) return;
      await begun(sessionID);
      const { context } = await send({ hook: 'chat.message', input: { sessionID }, output: { parts: typed } });
      const settings = {
        agent,
        model: model && { providerID: model.providerID, modelID: model.modelID },
        variant: variant ?? model?.variant,
      };
      Object.assign(conversations.of(sessionID), { promptContext: context, settings, text: '', settled: false });
    },

    'experimental.chat.system.transform'({ sessionID }: Partial<Call>, { system }: { system: string[] }): Promise<void> {
      const { lastingContext, promptContext } = sessionID === undefined ? {} : conversations.of(sessionID);
      system.push(...[lastingContext ?? [], promptContext ?? []].flat());
      return Promise.resolve();
    },

    async 'tool.execute.before'(input: Call, { args }: { args?: Arguments }): Promise<void> {
      conversations.of(input.sessionID).toolCalls++;
      const { decision, reason } = await aboutTool('tool.execute.before', input, args);
      if (decision === 'deny') throw new Refusal(reason);
    },

    async 'tool.execute.after'(input: Call, output?: Result): Promise<void> {
      const { context } = await aboutTool('tool.execute.after', input, input.args, output);
      if (!context || !output) return;
      if (Array.isArray(output.content)) output.content.push({ type: 'text', text: context });
      else output.output = `${output.output ?? ''}\n\n${context}`;
    },

    // A message that is added while this runs makes the loop take another step, under `opencode run` too.
    async 'experimental.text.complete'({ sessionID, messageID }: Call, { text }: { text: string }): Promise<void> {
      const conversation = Object.assign(conversations.of(sessionID), { text });
      if (!conversations.isChild(sessionID) && mayHoldPromise(text)) {
        const heard = begun(sessionID).then(() =>
          send({ hook: 'experimental.text.complete', input: { sessionID }, output: { text } }),
        );
        await (conversation.heard = heard);
      }
      if (!isHeadless || conversations.isChild(sessionID) || LEADS_ON.test(text.trim().slice(-500))) return;
      const calls = conversation.toolCalls;
      await sleep(TOOL_GRACE_MS);
      if (conversation.callsTools !== messageID && conversation.toolCalls === calls) await stop(sessionID, 'prompt');
    },

    async dispose(): Promise<void> {
      await Promise.all(stopping);
      await end(conversations.begun);
    },
  };
}

async function quietly(call: () => Promise<unknown>): Promise<void> {
  try {
    await call();
  } catch {
    // The user may have closed the session meanwhile.
  }
}
