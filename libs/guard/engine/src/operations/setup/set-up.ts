import { applyEdits, modify, parse, type ParseError } from 'jsonc-parser';
import { GuardError, POLICY_PATH } from '@oguard/util';

const PLUGIN = 'oguard/plugin';

export const PLUGIN_NOT_INSTALLED =
  'Nx cannot load the plugin until oguard is a devDependency of this repository. Add it before the next nx command.';

const POLICY = `version: 1

# Commands that a contract can name. \`test\`, \`typecheck\` and \`lint\` replace what the guard discovers.
# checks:
#   contract-test: { command: npm run test:contract, timeout: 120 }

# Rules about the change. An oguard.yaml in a project's folder can add to them.
# invariants:
#   - { id: totals-add-up, check: contract-test, paths: [src/billing/**] }
# forbid:
#   - { id: no-debugger, pattern: '\\bdebugger\\b' }
# limits: { changed_files: 40, changed_lines: 1500 }
`;

export interface Files {
  read(path: string): string | undefined;
  write(path: string, content: string): void;
}

/** Writes the policy and registers the Nx plugin, unless that is done. Returns the files that it wrote. */
export function setUp(files: Files): string[] {
  const nxJson = files.read('nx.json');
  const drafts: [string, string | undefined][] = [
    [POLICY_PATH, files.read(POLICY_PATH) === undefined ? POLICY : undefined],
    ['nx.json', nxJson === undefined ? undefined : withPlugin(nxJson)],
  ];
  return drafts.flatMap(([path, content]) => {
    if (content === undefined) return [];
    files.write(path, content);
    return [path];
  });
}

/** Keeps the file's comments and indentation. */
function withPlugin(text: string): string | undefined {
  const errors: ParseError[] = [];
  const config = parse(text, errors, { allowTrailingComma: true }) as { plugins?: (string | { plugin: string })[] } | undefined;
  if (errors.length > 0 || !config)
    throw new GuardError('invalid-manifest', 'nx.json is not valid JSON.', 'Mend nx.json, then run this again.');
  if (config.plugins?.some((entry) => [PLUGIN, 'oguard'].includes(typeof entry === 'string' ? entry : entry.plugin)))
    return undefined;
  const indentation = /^[ \t]+/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = {
    insertSpaces: !indentation.includes('\t'),
    tabSize: indentation.length,
    eol: text.includes('\r\n') ? '\r\n' : '\n',
  };
  return applyEdits(text, modify(text, ['plugins', -1], PLUGIN, { formattingOptions }));
}
