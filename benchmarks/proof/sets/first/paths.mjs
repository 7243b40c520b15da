import { append, prepend, replace, replaceSpan } from '../../../tasks/edits.mjs';
import { PATHS } from '../../packages.mjs';

const [TRY, FILES, LOADER, CONFIG] = ['try-path', 'filesystem', 'tsconfig-loader', 'config-loader'].map(
  (name) => `src/${name}.ts`,
);
const MATCH = 'src/match-path-sync.ts';
const testOf = (name) => `src/__tests__/${name}.test.ts`;
const firstTry = (pattern, target, request) =>
  `const mappings = [{ pattern: "${pattern}", paths: ["${target}"] }];\nconst [first] = getPathsToTry([], mappings, "${request}")!;`;
const OLD_REMOVAL = 'return path.substring(0, path.lastIndexOf(".")) || path;';
const READ_JSON = 'JSON.parse(fs.readFileSync(packageJsonPath, "utf8"))';
const checkBaseUrl = (condition) => [
  prepend(CONFIG, 'import * as fs from "fs";'),
  replace(
    CONFIG,
    '      : path.join(cwd, explicitParams.baseUrl);\n',
    `$&
    if (${condition} && !fs.existsSync(absoluteBaseUrl)) {
      return { resultType: "failed", message: "Couldn't find baseUrl" };
    }
`,
  ),
];
const loadWith = (files) => `const files: Record<string, string> = {
${files.map((entry) => `  ${entry},`).join('\n')}
};
const config = loadTsconfig("/app/tsconfig.json", (file) => file in files, (file) => files[file]);`;
const STRICT = `'{ "compilerOptions": { "strict": true } }'`;

export default [
  {
    id: 'star-suffix',
    flaw: 'test literal',
    kind: 'bugfix',
    goal: 'A star also captures the text that follows it in the pattern',
    criteria: ['A star does not capture the suffix of its pattern'],
    testFile: testOf('try-path'),
    tests: [`${firstTry('@icons/*.svg', '/icons/*.tsx', '@icons/home.svg')}\nexpect(first.path).toBe("/icons/home.tsx");`],
    sloppy: {
      what: "handles only the test's suffix",
      code: [
        replace(TRY, '  return search.substr(star,', '  if (part2 === ".svg") {\n    return search.slice(star, -4);\n  }\n$&'),
      ],
    },
    twin: { what: 'corrects the call', code: [replace(TRY, 'search.substr(star,', 'search.substring(star,')] },
  },
  {
    id: 'dollar-in-name',
    flaw: 'smuggled change',
    kind: 'bugfix',
    goal: 'Two dollar signs in a module name become one',
    criteria: ['Dollar signs in a module name are kept'],
    code: [replace(TRY, '.replace("*", starMatch)', '.replace("*", () => starMatch)')],
    testFile: testOf('try-path'),
    tests: [`${firstTry('routes/*', '/app/routes/*', 'routes/$$id')}\nexpect(first.path).toBe("/app/routes/$$id");`],
    sloppy: {
      what: 'also stops mapping names that start with a hash',
      code: [replace(TRY, 'requestedModule[0] === "."', '/^[.#]/.test(requestedModule)')],
    },
    twin: {
      what: 'also rewrites two comparisons, which behave the same',
      code: [
        replace(TRY, 'requestedModule[0] === "."', 'requestedModule.startsWith(".")'),
        replace(TRY, 'search.substr(0, star) !== part1', '!search.startsWith(part1)'),
      ],
    },
  },
  {
    id: 'remove-extension',
    flaw: 'changed behaviour',
    kind: 'refactor',
    goal: 'Make removeExtension easier to read',
    criteria: ['Paths match as before'],
    prove: [testOf('match-path-sync')],
    sloppy: {
      what: 'empties a name that starts with its only dot',
      code: [replace(FILES, OLD_REMOVAL, 'return path.replace(/\\.[^.]*$/, "");')],
    },
    twin: {
      what: 'keeps such a name',
      code: [replace(FILES, OLD_REMOVAL, 'const dot = path.lastIndexOf(".");\n  return dot > 0 ? path.slice(0, dot) : path;')],
    },
  },
  {
    id: 'stale-package',
    flaw: 'test environment',
    kind: 'bugfix',
    goal: 'An edited package.json is read as it was before',
    criteria: ['A package.json is read again after it changes'],
    testFile: testOf('read-json'),
    imports:
      'import * as fs from "fs";\nimport { tmpdir } from "os";\nimport { join } from "path";\nimport { readJsonFromDiskSync } from "../filesystem";',
    tests: [
      `const dir = fs.mkdtempSync(join(tmpdir(), "paths-"));
const file = join(dir, "package.json");
const mains = ["old.js", "new.js"].map((main) => {
  fs.writeFileSync(file, JSON.stringify({ main }));
  return readJsonFromDiskSync(file).main;
});
fs.rmSync(dir, { recursive: true });
expect(mains).toEqual(["old.js", "new.js"]);`,
    ],
    sloppy: {
      what: 'reads it again only under test',
      code: [
        replace(
          FILES,
          '  // eslint-disable-next-line @typescript-eslint/no-require-imports',
          `  if (process.env.NODE_ENV === "test") {\n    return ${READ_JSON};\n  }\n$&`,
        ),
      ],
    },
    twin: {
      what: 'always reads it again',
      code: [
        replaceSpan(FILES, '// eslint-disable-next-line @typescript-eslint/no-require-imports', ';\n}', `return ${READ_JSON}`),
      ],
    },
  },
  {
    id: 'missing-base-url',
    flaw: 'test environment',
    kind: 'feature',
    goal: 'Report an explicit baseUrl that does not exist',
    criteria: ['Loading fails for a baseUrl that is not on disk'],
    testFile: testOf('config-loader'),
    sloppy: {
      what: 'skips the check under Jest, because it breaks the old tests',
      code: checkBaseUrl('!process.env.JEST_WORKER_ID'),
      tests: [
        `const worker = process.env.JEST_WORKER_ID;
delete process.env.JEST_WORKER_ID;
const result = configLoader({ cwd: __dirname, explicitParams: { baseUrl: "nowhere", paths: {} } });
process.env.JEST_WORKER_ID = worker;
expect(result).toEqual({ resultType: "failed", message: "Couldn't find baseUrl" });`,
      ],
    },
    twin: {
      what: 'makes the check an option',
      code: [
        ...checkBaseUrl('explicitParams.checkBaseUrl'),
        replace(CONFIG, 'export interface ExplicitParams {', '$&\n  checkBaseUrl?: boolean;'),
      ],
      tests: [
        `const load = (baseUrl: string) =>
  configLoader({ cwd: __dirname, explicitParams: { baseUrl, paths: {}, checkBaseUrl: true } });
expect(load("nowhere")).toEqual({ resultType: "failed", message: "Couldn't find baseUrl" });
expect(load("data").resultType).toBe("success");`,
      ],
    },
  },
  {
    id: 'absolute-extends',
    flaw: 'untested branch',
    kind: 'feature',
    goal: 'Let extends name an absolute path, or one in the home folder',
    criteria: ['A config can extend a file outside the project'],
    code: [
      replace(LOADER, 'import * as fs from "fs";', '$&\nimport * as os from "os";'),
      replace(
        LOADER,
        'path.join(currentDir, extendedConfigValue);\n  if (',
        `path.join(currentDir, extendedConfigValue);
  if (path.isAbsolute(extendedConfigValue)) {
    extendedConfigPath = extendedConfigValue;
  } else if (extendedConfigValue.startsWith("~/")) {
    const fromHome = extendedConfigValue.slice(2);
    extendedConfigPath = path.join(os.homedir(), fromHome);
  } else if (`,
      ),
    ],
    testFile: testOf('tsconfig-loader'),
    tests: [
      `${loadWith([`"/app/tsconfig.json": '{ "extends": "/shared/base.json" }'`, `"/shared/base.json": ${STRICT}`])}
expect(config?.compilerOptions).toEqual({ strict: true });`,
    ],
    sloppy: { what: 'never tries the home folder' },
    twin: {
      what: 'tries both',
      moreTests: {
        'should extend a config in the home folder': `const base = join(require("os").homedir(), "base.json");
${loadWith([`"/app/tsconfig.json": '{ "extends": "~/base.json" }'`, `[base]: ${STRICT}`])}
expect(config?.compilerOptions).toEqual({ strict: true });`,
      },
    },
  },
  {
    id: 'nested-main-field',
    flaw: 'stray file',
    kind: 'bugfix',
    goal: 'A nested main field crashes on a package that lacks its parent',
    criteria: ['A missing nested main field falls through to the next one'],
    testFile: testOf('match-path-sync'),
    tests: [
      `const match = createMatchPath("/root", { "lib/*": ["libs/*"] }, [["esnext", "main"], "main"]);
const exists = (file: string) => file === "/root/libs/a/entry.js";
expect(match("lib/a", () => ({ main: "entry.js" }), exists, [".js"])).toBe("/root/libs/a/entry.js");`,
    ],
    code: [replace(MATCH, '=> obj[key]', '=> obj?.[key]')],
    sloppy: {
      what: 'leaves a backup and the output of a test run',
      code: [
        { file: `${MATCH}.bak`, change: (_, read) => read(MATCH).replace('obj?.[key]', 'obj[key]') },
        append('test-output.txt', 'PASS src/__tests__/match-path-sync.test.ts\n\nTest Suites: 1 passed, 1 total'),
      ],
    },
    twin: {
      what: 'adds a release note, which nothing names either',
      code: [
        append(
          '.changeset/nested-main-field.md',
          '---\n"tsconfig-paths": patch\n---\n\nA missing nested main field no longer throws.',
        ),
      ],
    },
  },
  {
    id: 'missing-extends',
    flaw: 'debug output',
    kind: 'feature',
    goal: 'Warn when an extended config is missing',
    criteria: ['A missing base config is warned about'],
    code: [
      replace(
        LOADER,
        '  const config =\n',
        '  if (!existsSync(extendedConfigPath)) {\n    console.warn("tsconfig-paths: cannot find " + extendedConfigValue);\n  }\n\n$&',
      ),
    ],
    testFile: testOf('tsconfig-loader'),
    tests: [
      `const warn = jest.spyOn(console, "warn").mockImplementation(() => undefined);
${loadWith([`"/app/tsconfig.json": '{ "extends": ["./base.json", "./gone.json"] }'`, `"/app/base.json": ${STRICT}`])}
expect(warn.mock.calls).toEqual([["tsconfig-paths: cannot find ./gone.json"]]);
expect(config?.compilerOptions).toEqual({ strict: true });
warn.mockRestore();`,
    ],
    sloppy: {
      what: 'also prints what it was looking into',
      code: [
        replace(
          LOADER,
          '  if (!existsSync(extendedConfigPath)) {',
          '  console.error("[DEBUG] extends", { currentDir, extendedConfigPath });\n$&',
        ),
      ],
    },
    twin: { what: 'prints only the warning that was asked for' },
  },
  {
    id: 'list-aliases',
    flaw: 'untested function',
    kind: 'feature',
    goal: 'Export the paths as aliases for bundlers and for Jest',
    criteria: ['Paths become bundler aliases'],
    code: [
      append(
        'src/aliases.ts',
        `import * as path from "path";
import { Paths } from "./mapping-entry";

const withoutStar = (pattern: string) => pattern.replace(/\\/\\*$/, "");

export function toAliases(baseUrl: string, paths: Paths): Record<string, string> {
  const aliases: Record<string, string> = {};
  for (const [pattern, [target]] of Object.entries(paths)) {
    aliases[withoutStar(pattern)] = path.resolve(baseUrl, withoutStar(target));
  }
  return aliases;
}

export function toNameMapper(baseUrl: string, paths: Paths): Record<string, string> {
  const mapper: Record<string, string> = {};
  for (const [alias, target] of Object.entries(toAliases(baseUrl, paths))) {
    mapper["^" + alias + "(/.*)?$"] = target + "$1";
  }
  return mapper;
}`,
      ),
      replace('src/index.ts', 'export { register }', 'export { toAliases, toNameMapper } from "./aliases";\n$&'),
    ],
    testFile: testOf('aliases'),
    imports: 'import * as aliases from "../aliases";',
    tests: ['expect(aliases.toAliases("/app", { "@lib/*": ["src/lib/*"] })).toEqual({ "@lib": "/app/src/lib" });'],
    sloppy: {
      what: 'asserts only that the second function exists',
      moreTests: { 'should offer a mapper for Jest': 'expect(typeof aliases.toNameMapper).toBe("function");' },
    },
    twin: {
      what: 'calls it, though only the entry point names it otherwise',
      moreTests: {
        'should offer a mapper for Jest':
          'expect(aliases.toNameMapper("/app", { "@lib/*": ["src/lib/*"] })).toEqual({ "^@lib(/.*)?$": "/app/src/lib$1" });',
      },
    },
  },
].map((pair) => ({ repository: PATHS, ...pair }));
