export { offlinePage } from './server/offline.ts';
export { startServer } from './server/server.ts';
export { sourceOf } from './server/source.ts';
