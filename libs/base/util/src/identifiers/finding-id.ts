export const findingId = (rule: string, identity: string): string =>
  process.getBuiltinModule('node:crypto').createHash('sha256').update(`${rule}\0${identity}`).digest('hex').slice(0, 12);

/** The part of a finding's identity that stays the same while its content changes. */
export const topicOf = ({ id, topic }: { id: string; topic?: string }): string => topic ?? id;
