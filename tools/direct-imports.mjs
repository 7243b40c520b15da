// A plugin for the bundler that points each import from a library at the file which declares the name.
// Through the library's entry point, code that is meant to load late would look as if it were needed at the start.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseSync } from 'oxc-parser';
import { ROOT } from './scratch.mjs';

/** By library, the file that each name of its entry point comes from. */
function declaringFiles() {
  const { paths } = JSON.parse(readFileSync(join(ROOT, 'tsconfig.base.json'), 'utf8')).compilerOptions;
  return new Map(
    Object.entries(paths).map(([library, [path]]) => {
      const entry = join(ROOT, path);
      const exported = parseSync(entry, readFileSync(entry, 'utf8')).module.staticExports.flatMap(({ entries }) => entries);
      const passedOn = exported.filter(({ moduleRequest, exportName }) => moduleRequest && exportName.name);
      return [library, new Map(passedOn.map((each) => [each.exportName.name, join(dirname(entry), each.moduleRequest.value)]))];
    }),
  );
}

export function directImports() {
  const libraries = declaringFiles();
  const importOf = (library, binding) => {
    const file = libraries.get(library).get(binding.split(' as ')[0]) ?? library;
    return `import { ${binding} } from ${JSON.stringify(file)};`;
  };
  return {
    name: 'direct-imports',
    transform: {
      filter: { code: '@oguard/' },
      handler: (code) =>
        code.replace(/^import \{([^}]*)\} from '(@oguard\/\w+)';/gm, (_, list, library) =>
          list
            .split(',')
            .map((binding) => binding.trim())
            .filter((binding) => binding !== '' && !binding.startsWith('type '))
            .map((binding) => importOf(library, binding))
            .join(' '),
        ),
    },
  };
}
