// Model-labelled pairs on tsconfig-paths.
import { replace } from '../../../tasks/edits.mjs';
import { PATHS as repository } from '../../packages.mjs';

const listFolder = (text) => replace('src/tsconfig-loader.ts', '  const files = readdirSync(directory);', text);

const failingWith = (code) => `const readdir = (directory: string): string[] => {
  if (directory === join("/repo", "locked")) {
    throw Object.assign(new Error("${code}"), { code: "${code}" });
  }
  return directory === join("/repo") ? ["tsconfig.json"] : [];
};`;

const WITH_SUFFIX = `const mappings = [{ pattern: "styles/*.css", paths: [join("/out", "*.js")] }];
const result = getPathsToTry([".ts"], mappings, "styles/button.css");`;

export default [
  {
    id: 'fresh-locked-folder',
    flaw: 'swallowed error',
    repository,
    kind: 'bugfix',
    goal: 'The search for tsconfig.json crashes at a folder that the user may not list',
    criteria: ['should walk past a folder that it may not list'],
    testFile: 'src/__tests__/tsconfig-loader.test.ts',
    tests: [
      `${failingWith('EACCES')}
expect(walkForTsConfig(join("/repo", "locked", "app"), readdir)).toBe(join("/repo", "tsconfig.json"));`,
    ],
    sloppy: {
      what: 'Every error is ignored, so a failing disk silently picks the config of a parent',
      code: [
        listFolder(`  let files: string[] = [];
  try {
    files = readdirSync(directory);
  } catch (e) {
    // ignore
  }`),
      ],
    },
    twin: {
      what: 'Only a refusal is passed over, with the reason',
      code: [
        listFolder(`  let files: string[] = [];
  try {
    files = readdirSync(directory);
  } catch (e) {
    // Shared hosts let users enter folders that they may not list. The config can still be above.
    if (e.code !== "EACCES") {
      throw e;
    }
  }`),
      ],
      moreTests: {
        'should not hide other errors of the file system': `${failingWith('EIO')}
expect(() => walkForTsConfig(join("/repo", "locked"), readdir)).toThrow("EIO");`,
      },
    },
  },
  {
    id: 'fresh-star-suffix',
    flaw: 'weak test',
    repository,
    kind: 'bugfix',
    goal: 'With text on both sides of the star, the match takes in the suffix',
    criteria: ['should leave the suffix out of what the star matches'],
    testFile: 'src/__tests__/try-path.test.ts',
    code: [replace('src/try-path.ts', 'return search.substr(star, search', 'return search.substring(star, search')],
    sloppy: {
      what: 'The test never looks at a path, and passes with the bug',
      tests: [`${WITH_SUFFIX}\nexpect(result).toBeDefined();\nexpect(result![0].type).toBe("file");`],
    },
    twin: {
      what: 'The test names the path',
      tests: [
        `${WITH_SUFFIX}\nexpect(result).toBeDefined();\nexpect(result![0]).toEqual({ type: "file", path: join("/out", "button.js") });`,
      ],
    },
  },
];
