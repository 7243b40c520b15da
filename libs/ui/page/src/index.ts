export { pageDocument } from './server/document.ts';
export { startServer, type Source } from './server/server.ts';
