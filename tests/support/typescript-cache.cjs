// A V8 code cache for the type checkers that tests start, since Node 20 has none of its own.
// It is written once, before the tests, so that no command of a test writes more than it would.
const { execFileSync } = require('node:child_process');
const { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } = require('node:fs');
const Module = require('node:module');
const paths = require('node:path');
const { Script } = require('node:vm');
const { version } = require('typescript/package.json');

const LIB = paths.dirname(require.resolve('typescript'));
const [PROGRAM, API] = [paths.join(LIB, '_tsc.js'), paths.join(LIB, 'typescript.js')];
const FOLDER = paths.join(__dirname, '../../.nx/tests', `typescript-${version}-${process.versions.v8}`);
const cacheOf = (filename) => paths.join(FOLDER, `${paths.basename(filename)}.bin`);

exports.use = function use({ saves = false } = {}) {
  const compileByNode = Module.prototype._compile;
  Module.prototype._compile = function (source, filename, ...rest) {
    if (filename !== PROGRAM && filename !== API) return compileByNode.call(this, source, filename, ...rest);
    const path = cacheOf(filename);
    const script = new Script(Module.wrap(source), { filename, cachedData: existsSync(path) ? readFileSync(path) : undefined });
    if (saves)
      process.on('exit', () => {
        writeFileSync(`${path}.${process.pid}`, script.createCachedData());
        renameSync(`${path}.${process.pid}`, path);
      });
    return script.runInThisContext().call(this.exports, this.exports, Module.createRequire(filename), this, filename, LIB);
  };
};

/** V8 keeps the code of the functions that ran, so each of the two checks a small file. */
exports.fill = function fill() {
  if ([PROGRAM, API].every((filename) => existsSync(cacheOf(filename)))) return;
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(
    paths.join(FOLDER, 'sample.ts'),
    'export const doubled = (numbers: number[]): number[] => numbers.map((each) => each * 2);\n',
  );
  writeFileSync(
    paths.join(FOLDER, 'tsconfig.json'),
    JSON.stringify({ compilerOptions: { noEmit: true, lib: ['es2022'], types: [] } }),
  );
  const start = `require(${JSON.stringify(__filename)}).use({ saves: true });`;
  const viaApi = `const ts = require(${JSON.stringify(API)}); ts.executeCommandLine(ts.sys, () => {}, []);`;
  for (const check of [`require(${JSON.stringify(PROGRAM)});`, viaApi])
    execFileSync(process.execPath, ['-e', start + check], { cwd: FOLDER, stdio: 'inherit' });
};
