import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import ts from 'typescript';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { PAIRS } from '../../libs/guard/compat/test/exports/pairs.ts';

// Nothing of the library is used here: the packages are installed in real folders, and the compiler resolves them.
describe('the compiler confirms the label', () => {
  const confirmable = PAIRS.filter(({ label }) => label !== 'unknown').map((pair, index) => ({ ...pair, index }));
  const dir = mkdtempSync(join(tmpdir(), 'og-api-'));
  const consumerOf = ({ index, consumer }, side) =>
    join(dir, `${side}${index}`, consumer.includes('require(') ? 'use.cts' : 'use.mts');
  const programs = new Map();

  beforeAll(() => {
    const write = (path, text) => {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text);
    };
    // What is tagged is left out of the declarations that a package ships.
    const shipped = (text) =>
      /@(internal|private)/.test(text)
        ? ts.transpileDeclaration(text.replaceAll('@private', '@internal'), { compilerOptions: { stripInternal: true } })
            .outputText
        : text;
    for (const pair of confirmable) {
      for (const side of ['before', 'now']) {
        const use = consumerOf(pair, side);
        write(use, pair.consumer.includes('import ') ? pair.consumer : `import * as p from 'pkg';\n${pair.consumer}`);
        for (const [path, text] of Object.entries(pair[side])) write(join(dirname(use), 'node_modules/pkg', path), shipped(text));
        for (const [output, source] of pair.built)
          write(join(dirname(use), 'node_modules/pkg', output), ts.transpileDeclaration(pair[side][source], {}).outputText);
      }
    }
    const settings = {
      strict: true,
      module: 'preserve',
      lib: ['es2022'],
      types: [],
      allowJs: true,
      maxNodeModuleJsDepth: 5,
      noEmit: true,
    };
    const { options } = ts.convertCompilerOptionsFromJson(settings, dir);
    const host = ts.createCompilerHost(options);
    // With its cache, the compiler would carry one pair's failure to find `pkg` over to the others.
    host.resolveModuleNameLiterals = (literals, from, _reference, _options, file) =>
      literals.map((literal) =>
        ts.resolveModuleName(
          literal.text,
          from,
          options,
          host,
          undefined,
          undefined,
          ts.getModeForUsageLocation(file, literal, options),
        ),
      );
    const compile = (roots) => {
      const program = ts.createProgram(roots, options, host);
      for (const root of roots) programs.set(root, program);
    };
    const consumersOf = (pair) => [consumerOf(pair, 'before'), consumerOf(pair, 'now')];
    // One program serves all, except those whose declarations would be seen by the others.
    const isAmbient = (pair) => /declare (module|global)/.test(JSON.stringify(pair.before));
    compile(confirmable.filter((pair) => !isAmbient(pair)).flatMap(consumersOf));
    for (const root of confirmable.filter(isAmbient).flatMap(consumersOf)) compile([root]);
  });
  afterAll(() => rmSync(dir, { recursive: true }));

  test.each(confirmable)('$label: $title', (pair) => {
    const errorsOn = (side) => {
      const program = programs.get(consumerOf(pair, side));
      const file = program.getSourceFile(consumerOf(pair, side));
      const diagnostics = [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)];
      return diagnostics.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, ' '));
    };
    expect(pair.consumer).not.toBe('');
    expect(errorsOn('before')).toEqual([]);
    expect(errorsOn('now').length > 0, `Errors now: ${errorsOn('now').join()}`).toBe(
      pair.label === 'breaking' || pair.label === 'suspected',
    );
  });
});
