// One call of an MCP tool, which needs none of the SDK.
import { answerOneCall } from '@oguard/mcp';

export const answerCall = (): void => answerOneCall();
