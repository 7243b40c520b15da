export const findingId = (rule: string, identity: string): string =>
  process.getBuiltinModule('node:crypto').createHash('sha256').update(`${rule}\0${identity}`).digest('hex').slice(0, 12);
