const asPattern = (name: string): string => name.replace(/[^\w*]/g, '\\$&').replaceAll('*', '[^/]*');

/** Matches a path that has one of the names as a file or as a folder, at any depth. In a name, `*` stands for any text. */
export const anyNameIn = (names: string[]): RegExp => new RegExp(`(^|/)(${names.map(asPattern).join('|')})(/|$)`);
