import { fieldOf, hasErrors, kindOf, lineOf, ofKinds, parseSource, partsOf, type Scan } from '@oguard/common';

const PROCESSES = /^(subprocess|multiprocessing|pexpect|sh)$/;
/** These find modules by names that are put together at run time. */
const LOADERS = /^(pkgutil|runpy|django|pkg_resources|stevedore|importlib\.(metadata|util))\b/;

/** A specifier is a dotted name, with a relative import's dots before it. `.` stands for the packages around the file. */
export function scanPython(path: string, text: string): Scan {
  const root = parseSource(path, text);
  const imports: Scan['imports'] = [{ specifier: '.', line: 1, kind: 'optional' }];
  for (const statement of ofKinds(root, 'import_statement', 'import_from_statement')) {
    const names = partsOf(statement)
      .map((part) => (fieldOf(part, 'name') ?? part).text().replace(/[\s\\]/g, ''))
      .filter(Boolean);
    const from = kindOf(statement) === 'import_from_statement' ? names.shift()! : undefined;
    // What is taken from a package may be one of its modules.
    const inner = (name: string): string => (name === '*' ? from! : `${from}${from!.endsWith('.') ? '' : '.'}${name}`);
    for (const specifier of from === undefined ? names : names.map(inner)) imports.push({ specifier, line: lineOf(statement) });
  }
  const loads = (pattern: RegExp): boolean =>
    imports.some(({ specifier }) => pattern.test(specifier) || pattern.test(specifier.split('.')[0]!));
  const isComputed =
    hasErrors(root) || loads(LOADERS) || /\b(import_module|__import__)\((?!\s*["'][\w.]+["']\s*[,)])|\bexec\(/.test(text);
  const opaque =
    loads(PROCESSES) || /\bos\.(system|popen|exec\w+)\(|\bpytester\b/.test(text)
      ? 'a child process'
      : isComputed
        ? 'a computed import'
        : /\b__file__\b|(?<![\w.])open\(|\.(read_text|r?glob|listdir|iterdir)\(/.test(text)
          ? 'the file system'
          : undefined;

  // `mock.patch`, `import_module`, `pytest_plugins` and settings name modules in strings.
  const pattern = /\b(import_module|__import__|importorskip|pytest_plugins)\b/.test(text)
    ? /^\.*[a-z_][\w.]*$/i
    : /^[a-z_]\w*([.:]\w+)+$/i;
  const named = new Set(Array.from(text.matchAll(/(["'])([\w.:]{2,200})\1/g), (match) => match[2]!));
  for (const name of named)
    if (pattern.test(name)) imports.push({ specifier: name.replace(':', '.'), line: 1, kind: 'optional' });
  // Under `--doctest-modules` a docstring's examples are run.
  for (const [, from, names] of text.matchAll(/^[ \t]*>>> (?:from ([\w.]+) )?import \(?([\w., ]*)/gm))
    for (const name of names!.split(',').map((each) => each.trim().split(' ')[0]!))
      imports.push({ specifier: [from, name].filter(Boolean).join('.'), line: 1, kind: 'optional' });
  return { imports, opaque };
}
