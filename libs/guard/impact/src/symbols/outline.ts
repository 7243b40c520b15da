import { isParsed, outlineJavaScript, type Outline } from '@oguard/javascript';
import { outlineOther } from '@oguard/registry';
import { languageOf } from '@oguard/util';

/** Digests a file of any language. `earlier` is the outline of another version, whose unchanged statements are reused. */
export function outlineFile(path: string, text: string, earlier?: Outline): Outline {
  if (languageOf(path) && isParsed(text)) return outlineOther(path, text);
  return outlineJavaScript(path, text, earlier);
}
