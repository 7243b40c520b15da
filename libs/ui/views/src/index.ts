export { backgroundLines } from './background.ts';
export { BEFORE_PROGRESS, progressText } from './progress.ts';
export {
  abandonDocument,
  abandonText,
  amendDocument,
  amendText,
  exceptDocument,
  exceptText,
  finishLine,
  proveDocument,
  proveText,
  quietStartDocument,
  quietStartText,
  startDocument,
  startText,
} from './session.ts';
export { statusDocument, statusText } from './status.ts';
