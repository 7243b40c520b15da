import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scanFile } from '../src/imports/scan.ts';
import { cases } from '../../../../tests/support/random-input.ts';

test("JavaScript's imports are found in every form, and not in comments or strings", () => {
  const real = (name) => [
    `import '${name}';`,
    `import type {\n  A${name.length} } from "${name}";`,
    `export * from '${name}';`,
    `export {} from '${name}';`,
    `require(\`${name}\`);`,
    `void import (\n'${name}');`,
    `let t: import('${name}').T;`,
  ];
  const decoys = ["// import 'no';", "/* require('no') */", `"import('no')";`, "`\nimport 'no';\n`;"];
  const statement = fc.tuple(fc.nat(6), fc.constantFrom('', ...decoys));
  fc.assert(
    fc.property(fc.array(statement, { maxLength: 5 }), fc.constantFrom('a.ts', 'a.tsx', 'a.vue'), (chosen, path) => {
      const names = chosen.map((_, index) => `./${'m'.repeat(index + 1)}`);
      const code = chosen.map(([form, decoy], index) => `${decoy}\n${real(names[index])[form]}`).join('\n');
      const { imports } = scanFile(path, path.endsWith('.vue') ? `<script lang="ts">\n${code}\n</script>` : code);
      expect(new Set(imports.map(({ specifier }) => specifier))).toEqual(new Set(names));
    }),
    cases(200),
  );
});
