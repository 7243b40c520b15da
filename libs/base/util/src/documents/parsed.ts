/** `unsupported` text is valid, but uses something that the guard does not read. */
export type FaultKind = 'syntax' | 'too-deep' | 'unsupported';

export interface Parsed {
  /** Undefined when nothing could be read. */
  value: unknown;
  /** With a value as well, the text is JSON only to a reader that forgives comments and trailing commas. */
  fault?: { kind: FaultKind; offset: number; message: string; advice?: string | undefined };
  /** Set when one piece of text may have several pointers, as with YAML's aliases. */
  repeats?: boolean;
  /** Where the deepest of these steps that exists is written. */
  offsetOf(steps: string[]): number;
}

export const unreadable = (kind: FaultKind, offset: number, message: string, advice?: string): Parsed => ({
  value: undefined,
  fault: { kind, offset, message, advice },
  offsetOf: () => offset,
});
