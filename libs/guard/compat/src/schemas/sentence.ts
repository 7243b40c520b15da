/** What happened to a schema, for a message. One that tells of a removal is marked, since a person's approval of that counts for more. */
export type Sentence = string | { removal: string };

export const removed = (subject: string): Sentence => ({ removal: `${subject} was removed` });

export const textOf = (sentence: Sentence): string => (typeof sentence === 'string' ? sentence : sentence.removal);
