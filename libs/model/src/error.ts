/** A failure that the user can mend. Anything else that is thrown is a fault of ours. */
export class GuardError extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly nextAction: string,
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export interface ErrorDocument {
  status: 'error';
  error: { code: string; message: string; next_action: string };
}

export function errorDocument(error: unknown): ErrorDocument {
  const known =
    error instanceof GuardError
      ? error
      : new GuardError(
          'internal',
          messageOf(error),
          'Run it again. If it recurs, report the output of a run with OGUARD_DEBUG=1.',
        );
  return { status: 'error', error: { code: known.code, message: known.message, next_action: known.nextAction } };
}
