// The MCP server. It checks a call's arguments, has the call performed, and words the result.
import { CLIENT_INFO_META_KEY, McpServer, type CallToolResult, type ServerContext } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { worktreeAround } from '@oguard/git';
import { packageVersion } from '@oguard/os';
import { errorLines, plainText, safeText } from '@oguard/report';
import { BEFORE_PROGRESS } from '@oguard/views';
import { callInProcess } from './call-process.ts';
import { INPUTS, type Arguments, type ToolName } from './inputs.ts';
import type { Outcome } from './messages.ts';
import { OUTPUTS } from './outputs.ts';
import { progressOf } from './progress.ts';
import { INSTRUCTIONS, TOOLS } from './tools.ts';
import { Turns } from './turns.ts';

/** Serves the repository around `home` on stdin and stdout. When stdin closes, calls are cancelled and nothing is left to wait for. */
export function serveTools(home: string): void {
  // A host that has gone takes its end of stderr with it.
  process.stderr.on('error', () => {});
  serveStdio(() => createServer(home, callInProcess), {
    // For a line that fits no kind of message, the SDK's error lists each kind's schema.
    onerror: ({ name, message }) =>
      process.stderr.write(
        `oguard: ${name.endsWith('ZodError') ? 'A line on stdin is no JSON-RPC message.' : safeText(message)}\n`,
      ),
  });
}

export function createServer(home: string, perform: typeof callInProcess): McpServer {
  const server = new McpServer(
    { name: 'oguard', title: 'Objective Guard', version: packageVersion() },
    // A host may start its servers in every folder. Outside a repository the model need not hear of this one.
    { capabilities: { tools: { listChanged: false } }, instructions: worktreeAround(home) && INSTRUCTIONS },
  );
  const turns = new Turns();

  async function answer(tool: ToolName, given: Arguments<ToolName>, context: ServerContext): Promise<CallToolResult> {
    const { signal, _meta: meta } = context.mcpReq;
    const { effect } = TOOLS[tool];
    const conversationId = typeof meta?.threadId === 'string' ? meta.threadId : undefined;
    const call = { tool, arguments: given, home, client: clientOf(server, context), conversationId };
    const progress = progressOf(context);
    try {
      if (effect === 'runs' || effect === 'closes') progress.say(BEFORE_PROGRESS);
      const outcome = await turns.take(effect, () => {
        signal.throwIfAborted();
        return perform(call, signal, progress.say);
      });
      return resultOf(outcome);
    } finally {
      progress.end();
    }
  }

  for (const tool of Object.keys(TOOLS) as ToolName[]) {
    const { description, effect } = TOOLS[tool];
    const annotations = { readOnlyHint: effect === 'reads', destructiveHint: false, openWorldHint: false };
    server.registerTool(
      tool,
      { description, inputSchema: INPUTS[tool], outputSchema: OUTPUTS[tool], annotations },
      (given: Arguments<ToolName>, context: ServerContext) => answer(tool, given, context),
    );
  }
  return server;
}

/** Newer clients name themselves in each request, and older ones once. */
function clientOf({ server }: McpServer, { mcpReq }: ServerContext): string | undefined {
  const envelope: Record<string, { name?: string } | undefined> = mcpReq.envelope ?? {};
  return (envelope[CLIENT_INFO_META_KEY] ?? server.getClientVersion())?.name;
}

/** A block is an answer. An error has no structured content, which some clients would hold to the tool's schema. */
function resultOf(outcome: Outcome): CallToolResult {
  const content = (text: string): CallToolResult['content'] => [{ type: 'text', text: safeText(text) }];
  if ('answer' in outcome) return { content: content(outcome.answer.text), structuredContent: { ...outcome.answer.document } };
  const { failure } = outcome;
  return { content: content(plainText([...errorLines(failure), `code: ${failure.error.code}`])), isError: true };
}
