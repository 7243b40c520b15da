import { parseXml, XmlElement } from '@rgrove/parse-xml';

export type { XmlElement };

/** Undefined for a document that is cut short or otherwise not well formed. */
export function readXml(text: string | undefined): XmlElement | undefined {
  try {
    return parseXml(text ?? '', { ignoreUndefinedEntities: true }).root ?? undefined;
  } catch {
    return undefined;
  }
}

/** The elements at the end of a path of names. */
export const under = (element: XmlElement | undefined, ...names: string[]): XmlElement[] =>
  names.reduce(
    (parents, name) =>
      parents.flatMap(({ children }) =>
        children.filter((child): child is XmlElement => child instanceof XmlElement && child.name === name),
      ),
    element ? [element] : [],
  );

export const textUnder = (element: XmlElement | undefined, ...names: string[]): string | undefined =>
  under(element, ...names)[0]?.text.trim();
