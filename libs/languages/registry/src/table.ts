// The languages beside JavaScript. Other code asks a language's descriptor for what it needs.
import type { LanguageDescriptor } from '@oguard/common';
import { java } from '@oguard/java';
import { python } from '@oguard/python';
import { rust } from '@oguard/rust';
import { languageOf, type Language } from '@oguard/util';

export const LANGUAGES: Record<Language, LanguageDescriptor> = {
  python,
  rust,
  java,
};

export const languageNamed = (name: string | undefined): LanguageDescriptor | undefined => LANGUAGES[name as Language];

export const languageOfFile = (path: string): LanguageDescriptor | undefined => languageNamed(languageOf(path));

/** Its checks see a whole unit, and no imports are followed. So it is for a plugin's units too, which have no language. */
export const isBuiltByUnit = (language: LanguageDescriptor | undefined): boolean => language?.imports.modules === undefined;
