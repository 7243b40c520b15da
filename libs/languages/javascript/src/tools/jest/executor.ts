import { runnerFlags, wordsOfOption, type Executor } from '../executor.ts';

const OWN =
  /^(jestConfig|config|testFile|tsConfig|setupFile|codeCoverage|coverage\w*|clearCache|showConfig|findRelatedTests|onlyChanged|changedSince|passWithNoTests|updateSnapshot|watch(All)?|ci|colors?|json|outputFile|reporters)$/;

/** The executor has ts-node load a config as CommonJS, whatever the workspace's tsconfig says. */
const AS_COMMON_JS = { TS_NODE_COMPILER_OPTIONS: '{"moduleResolution":"Node10","module":"commonjs","customConditions":null}' };

export const jestExecutor: Executor = (options) => {
  const config = wordsOfOption(options.jestConfig).flatMap((path) => ['--config', path]);
  const env: Record<string, string> = /\.c?ts$/.test(config[1] ?? '') ? AS_COMMON_JS : {};
  return {
    cwd: '.',
    // Flags go last, since one that takes a list would take the file too.
    words: ['jest', ...config, ...wordsOfOption(options.testFile), ...runnerFlags(options, OWN)],
    env,
  };
};
