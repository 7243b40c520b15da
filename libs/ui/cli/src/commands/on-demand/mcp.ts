// The MCP server and its SDK, loaded only when `oguard mcp` runs.
import { serveTools } from '@oguard/mcp';

export function serve(folder: string): void {
  if (process.stdin.isTTY) process.stderr.write('oguard: This waits for an MCP client on stdin. Ctrl-C stops it.\n');
  serveTools(folder);
}
