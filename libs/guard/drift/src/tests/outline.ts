import { outlineJavaScriptTests } from '@oguard/javascript';
import type { FileOutline, TestOutline } from '@oguard/model';
import { outlineOtherTests } from '@oguard/registry';
import { languageOf } from '@oguard/util';

/** The tests that a file declares, in any language. Undefined when it does not parse. */
export function outlineTests(file: string, text: string, isHelper: (specifier: string) => boolean): FileOutline | undefined {
  return languageOf(file) ? outlineOtherTests(file, text) : outlineJavaScriptTests(file, text, isHelper);
}

export const titleOf = ({ path }: TestOutline): string => path.join(' > ');

export const runs = (test: TestOutline): boolean => !test.hindrance?.always;
