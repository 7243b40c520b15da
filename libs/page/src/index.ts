export { pageDocument } from './document.ts';
export { startServer, type Source } from './server.ts';
