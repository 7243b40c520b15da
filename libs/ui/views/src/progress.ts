// What is said of a check while it runs.

export const BEFORE_PROGRESS = 'Reading the change';

/** Every check may have had its first run while second runs and the baseline's go on. */
export const progressText = (finished: number, planned: number): string =>
  `Checking: ${finished} of ${planned} done${finished === planned ? '; confirming' : ''}`;
