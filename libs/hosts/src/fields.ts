// Reading a payload. An error names the field and never quotes a value, as it is logged.

export type Fields = Record<string, unknown>;

export const objectAt = (holder: Fields, name: string): Fields => {
  const value = holder[name];
  return typeof value === 'object' && value !== null ? (value as Fields) : {};
};

export const optionalText = (holder: Fields, name: string): string | undefined => {
  const value = holder[name];
  return typeof value === 'string' ? value : undefined;
};

export function textAt(holder: Fields, name: string): string {
  const text = optionalText(holder, name);
  if (text === undefined) throw new Error(`The payload has no text in ${name}`);
  return text;
}

export const unknownEvent = (name: string): Error =>
  new Error(`The event ${/^[\w.-]{1,60}$/.test(name) ? name : 'name'} is not known`);

/** The first file that a patch names. */
export const pathInPatch = (patch = ''): string | undefined => /^\*\*\* \w+ File: (.+)$/m.exec(patch)?.[1];
