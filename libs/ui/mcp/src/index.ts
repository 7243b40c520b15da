export { answerOneCall } from './call/process.ts';
export { serveTools } from './server.ts';
