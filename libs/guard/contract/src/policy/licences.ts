async function licenceIds(): Promise<string[]> {
  const lists = await Promise.all([import('spdx-license-ids/index.json'), import('spdx-license-ids/deprecated.json')]);
  return lists.flatMap((list) => list.default);
}

/** An SPDX expression in the letter case of the standard, and the ids to choose from if it is none. */
export async function readLicence(text: string): Promise<{ expression: string; ids: string[] } | { valid: string[] }> {
  const valid = await licenceIds();
  const known = new Map([...valid, 'AND', 'OR', 'WITH'].map((id) => [id.toLowerCase(), id]));
  const expression = text.trim().replace(/[\w.-]+/g, (word) => known.get(word.toLowerCase()) ?? word);
  const ids = expression
    .replace(/[()]/g, ' ')
    .split(/ (?:AND|OR) /)
    .map((id) => id.trim());
  try {
    await isSatisfiedBy(expression, ids);
    return { expression, ids };
  } catch {
    return { valid };
  }
}

/** Whether a user who may take only these licences can take the package. */
export async function isSatisfiedBy(expression: string, licences: string[]): Promise<boolean> {
  const { default: satisfies } = await import('spdx-satisfies');
  return satisfies(expression, licences);
}
