// Stands in for `oguard mcp` where the package is not installed. Claude Code would otherwise report a failed server in each such folder.
import { createInterface } from 'node:readline';

const SERVER = { name: 'oguard', version: '0.0.0' };

function replyTo({ method, params }) {
  if (method === 'initialize')
    return { result: { protocolVersion: params.protocolVersion, capabilities: {}, serverInfo: SERVER } };
  return method === 'ping' ? { result: {} } : { error: { code: -32601, message: 'The oguard package is not installed.' } };
}

for await (const line of createInterface({ input: process.stdin })) {
  const request = line.trim() === '' ? {} : JSON.parse(line);
  if (request.id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id: request.id, ...replyTo(request) }));
}
