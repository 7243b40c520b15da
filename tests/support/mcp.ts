// An MCP client in few lines, which sees each line that the server writes and holds each answer to the tool's schema.
import assert from 'node:assert/strict';
import { createInterface } from 'node:readline';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { onTestFinished } from 'vitest';
import { CLI } from '../../tools/scratch.mjs';

export class McpClient {
  lastId = 0;
  notices = [];
  tools = [];
  private waiting = new Map();
  private validators = new Map();

  constructor(private write) {}

  /** Talks to a program that `Repo.start` has started with `input`. A line of it that is not JSON fails the test. */
  static of(server) {
    const client = new McpClient((message) => server.child.stdin.write(`${JSON.stringify(message)}\n`));
    createInterface({ input: server.child.stdout }).on('line', (line) => client.hear(JSON.parse(line)));
    onTestFinished(async () => {
      server.child.stdin.end();
      await server.ended;
    });
    return Object.assign(client, server);
  }

  static serving(repo, { args = [], name = 'test', ...options } = {}) {
    return McpClient.of(repo.start(repo.node, [CLI, 'mcp', ...args], { input: true, ...options })).open(name);
  }

  hear(message) {
    assert.equal(message.jsonrpc, '2.0');
    if (message.method) this.notices.push(message.params);
    else this.waiting.get(message.id)(message);
  }

  request(method, params = {}) {
    const id = ++this.lastId;
    return new Promise((resolve) => {
      this.waiting.set(id, resolve);
      this.write({ jsonrpc: '2.0', id, method, params });
    });
  }

  async open(name = 'test') {
    const hello = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name, version: '1' } };
    const { result } = await this.request('initialize', hello);
    this.write({ jsonrpc: '2.0', method: 'notifications/initialized' });
    if (result.capabilities.tools) this.tools = (await this.request('tools/list')).result.tools;
    return Object.assign(this, { instructions: result.instructions });
  }

  /** The structured content with its `text`, or the `error`'s text. The call's id is its token for progress. */
  async call(name, given = {}) {
    const { result } = await this.request('tools/call', { name, arguments: given, _meta: { progressToken: this.lastId + 1 } });
    const [{ text }] = result.content;
    if (result.isError) return { error: text, ...result.structuredContent };
    if (!this.validators.has(name))
      this.validators.set(name, new Ajv2020().compile(this.tools.find((tool) => tool.name === name).outputSchema));
    const fits = this.validators.get(name);
    assert.ok(fits(result.structuredContent), JSON.stringify(fits.errors));
    return { ...result.structuredContent, text };
  }

  cancel(requestId = this.lastId) {
    this.write({ jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId } });
  }
}
