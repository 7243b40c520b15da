// A scripted model on loopback, for the streaming APIs of Anthropic, Gemini, OpenAI Responses and Chat Completions.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

/** Each gives the events for one step, which is `{ text, tool, input }`. A string input is for a custom tool. */
const STREAMS = {
  '/messages': ({ text, tool, input }, id, model) => [
    {
      type: 'message_start',
      message: {
        id: `msg_${id}`,
        type: 'message',
        role: 'assistant',
        model,
        content: [],
        usage: { input_tokens: 1, output_tokens: 1 },
      },
    },
    ...[
      ...(text
        ? [
            [
              { type: 'text', text: '' },
              { type: 'text_delta', text },
            ],
          ]
        : []),
      ...(tool
        ? [
            [
              { type: 'tool_use', id: `toolu_${id}`, name: tool, input: {} },
              { type: 'input_json_delta', partial_json: JSON.stringify(input) },
            ],
          ]
        : []),
    ].flatMap(([content_block, delta], index) => [
      { type: 'content_block_start', index, content_block },
      { type: 'content_block_delta', index, delta },
      { type: 'content_block_stop', index },
    ]),
    { type: 'message_delta', delta: { stop_reason: tool ? 'tool_use' : 'end_turn' }, usage: { output_tokens: 1 } },
    { type: 'message_stop' },
  ],
  '/responses': ({ text, tool, namespace, input }, id) => [
    { type: 'response.created', response: { id: `resp_${id}` } },
    ...[
      ...(text ? [{ type: 'message', id: `msg_${id}`, role: 'assistant', content: [{ type: 'output_text', text }] }] : []),
      ...(tool
        ? [
            {
              call_id: `call_${id}`,
              name: tool,
              namespace,
              ...(typeof input === 'string'
                ? { type: 'custom_tool_call', input }
                : { type: 'function_call', arguments: JSON.stringify(input) }),
            },
          ]
        : []),
    ].map((item) => ({ type: 'response.output_item.done', item })),
    { type: 'response.completed', response: { id: `resp_${id}`, usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } } },
  ],
  '/chat/completions': ({ text, tool, input }, id, model) => [
    ...[
      { delta: { role: 'assistant', content: text } },
      ...(tool
        ? [
            {
              delta: {
                tool_calls: [
                  { index: 0, id: `call_${id}`, type: 'function', function: { name: tool, arguments: JSON.stringify(input) } },
                ],
              },
            },
          ]
        : []),
      { delta: {}, finish_reason: tool ? 'tool_calls' : 'stop' },
    ].map((choice) => ({
      id: `chat_${id}`,
      object: 'chat.completion.chunk',
      created: 1,
      model,
      choices: [{ index: 0, ...choice }],
    })),
    '[DONE]',
  ],
  ':streamGenerateContent': ({ text, tool, input }) => [
    {
      candidates: [
        {
          content: {
            role: 'model',
            parts: [...(text ? [{ text }] : []), ...(tool ? [{ functionCall: { name: tool, args: input } }] : [])],
          },
          finishReason: 'STOP',
        },
      ],
      usageMetadata: { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 },
    },
  ],
};

/** `requests` holds, as text, the request that each step answered. */
export async function startModel(steps) {
  const requests = [];
  const answer = async (request, response) => {
    const body = await json(request).catch(() => ({}));
    const path = Object.keys(STREAMS).find((ending) => new URL(request.url, 'http://model').pathname.endsWith(ending));
    if (!path) return response.writeHead(404).end('{}');
    // A request for a title or a summary takes no step.
    const isTurn = path === '/responses' ? !body.text?.format : body.tools?.length > 0;
    const step = isTurn
      ? (steps[requests.push(JSON.stringify(body)) - 1] ?? { text: 'The script has ended.' })
      : { text: 'A title' };
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of STREAMS[path](step, isTurn ? requests.length : 'side', body.model))
      response.write(
        `${event.type ? `event: ${event.type}\n` : ''}data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`,
      );
    return response.end();
  };
  const server = createServer((request, response) => void answer(request, response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, requests, close: () => server.close() };
}
