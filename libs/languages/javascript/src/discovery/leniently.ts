// Every check loads this, so it stays apart from the shell parser.

/** The words of c8 or nyc, set to fail for no threshold. */
export const leniently = (wrapper: string[]): string[] => [
  ...wrapper.filter((word) => !/^--(100|check-coverage(=.*)?)$/.test(word)),
  '--check-coverage=false',
];
