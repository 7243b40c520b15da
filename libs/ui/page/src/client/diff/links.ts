/** The id of a file's diff in the page. */
export const fileId = ({ path }: { path: string }): string =>
  `file-${path.replace(/[^a-zA-Z\d./-]/g, (character) => `_${character.charCodeAt(0)}_`)}`;
