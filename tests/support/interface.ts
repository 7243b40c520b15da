// The public interface as lines of fact. An addition only adds lines; a removal or a change takes one away.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BUILT_IN_RULES } from '@oguard/model';
import ts from 'typescript';
import { CLI, ROOT } from '../../tools/scratch.mjs';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const json = (path) => JSON.parse(read(path));

/** Commands, arguments and flags, from the help. */
export async function commandFacts(repo, words = []) {
  const { stdout } = await repo.start(process.execPath, [CLI, ...words, '--help']).ended;
  const name = ['oguard', ...words].join(' ');
  const entries = (heading) =>
    (new RegExp(`^${heading}:\\n((?: .*\\n)+)`, 'm').exec(stdout)?.[1] ?? '')
      .replace(/\n {4,}/g, ' ')
      .split('\n')
      .filter(Boolean);
  const usage = /^Usage: .*/.exec(stdout)[0].replace(/\[(options|command)\]/g, '');
  const given = usage.match(/[<[]\S+/g) ?? [];
  // It can still be called with this many arguments.
  const facts = [
    name,
    ...[0, 1, 2]
      .filter((count) => count >= usage.split('<').length - 1 && count <= given.length)
      .map((count) => `${name} takes ${count} arguments`),
  ];
  if (usage.includes('...')) facts.push(`${name} takes a list`);
  for (const entry of [...entries('Options'), ...entries('Arguments')]) {
    const [, spellings, value = ''] = /^ {2}((?:-\w, )?\S+)( [<[])?/.exec(entry);
    const subject = spellings.startsWith('-') ? spellings.split(', ').at(-1) : 'argument';
    if (subject !== 'argument')
      for (const flag of spellings.split(', '))
        facts.push(...(value === ' <' ? [] : [`${name} ${flag}`]), ...(value ? [`${name} ${flag} VALUE`] : []));
    const [, choices = '', fallback] = /\(choices: ((?:"[^"]*",? ?)+)(?:default: "(.*?)")?/.exec(entry) ?? [];
    for (const [, choice] of choices.matchAll(/"(.*?)"/g)) facts.push(`${name} ${subject} ${choice}`);
    if (fallback) facts.push(`${name} ${subject} defaults to ${fallback}`);
  }
  for (const command of entries('Commands').map((entry) => entry.trim().split(' ')[0]))
    if (command !== 'help') facts.push(...(await commandFacts(repo, [...words, command])));
  return facts;
}

/** Each field of a JSON value, with its type. */
export function fieldFacts(path, value) {
  if (value === null) return [path];
  if (Array.isArray(value)) return [path, `${path}: array`, ...value.flatMap((item) => fieldFacts(`${path}[]`, item))];
  const inner =
    typeof value === 'object' ? Object.entries(value).flatMap(([key, each]) => fieldFacts(`${path}.${key}`, each)) : [];
  return [path, `${path}: ${typeof value}`, ...inner];
}

const OUTCOMES = ['exit', 'schema_version', 'status', 'next', 'state'];

export const outputFacts = (steps) =>
  Object.entries<Record<string, unknown>>(steps).flatMap(([name, { exit, ...printed }]) => [
    ...OUTCOMES.filter((key) => ({ exit, ...printed })[key] !== undefined).map(
      (key) => `${name}: ${key} is ${JSON.stringify({ exit, ...printed }[key])}`,
    ),
    // "NAME, with …" is another run of the step NAME, and shows more of its fields.
    ...fieldFacts(`${name.split(', with ')[0]}: `, printed).slice(2),
  ]);

export const ruleFacts = () =>
  [...BUILT_IN_RULES].flatMap(([id, { fast, final }]) => [`${id} in fast mode: ${fast}`, `${id} in final mode: ${final}`]);

/** What a JSON Schema accepts. */
export function schemaFacts(path, schema, root = schema) {
  const within = (suffix, inner) => (inner && typeof inner === 'object' ? schemaFacts(path + suffix, inner, root) : []);
  const referred = schema.$ref
    ?.split('/')
    .slice(1)
    .reduce((found, key) => found[key], root);
  const keys = Object.keys(schema.properties ?? {});
  return [
    path,
    ...[referred, ...(schema.anyOf ?? []), ...(schema.oneOf ?? [])].flatMap((each) => within('', each)),
    ...[schema.type ?? []].flat().map((type) => `${path}: ${type}`),
    ...(schema.enum ?? ('const' in schema ? [schema.const] : [])).map((value) => `${path} = ${JSON.stringify(value)}`),
    ...('default' in schema ? [`${path} defaults to ${JSON.stringify(schema.default)}`] : []),
    ...keys.flatMap((key) => within(`.${key}`, schema.properties[key])),
    // A new required key, or an old one that becomes so, changes this line.
    ...(keys.length > 0 ? [`${path} requires ${schema.required?.toSorted().join(', ') || 'nothing'}`] : []),
    ...within('.*', schema.additionalProperties),
    ...within('[]', schema.items),
  ];
}

export function fileFacts() {
  const { executors, generators } = { ...json('executors/executors.json'), ...json('executors/generators.json') };
  const { bin, exports } = json('package.json');
  return [
    ...['policy', 'contract'].flatMap((name) => schemaFacts(name, json(`schemas/${name}.schema.json`))),
    ...Object.entries({ executor: executors, generator: generators }).flatMap(([kind, all]) =>
      Object.keys(all).flatMap((name) => schemaFacts(`${kind} oguard:${name}`, json(join('executors', all[name].schema)))),
    ),
    ...Object.entries<string>(bin).map(([name, path]) => `bin ${name} is ${path}`),
    ...Object.keys(exports).map((name) => `export ${name}`),
  ];
}

/** Plugins are handed these, so they may gain members. In any other type a new member must be optional. */
const HANDED_OVER = new Set(['Match', 'Execution', 'Site', 'RepositoryView', 'FileChange', 'ChangeFacts']);

function declarationFacts(name, node) {
  const text = (each) =>
    each
      .getText()
      .replace(/\/\*[^]*?\*\//g, '')
      .replace(/^export (declare )?/, '')
      .replace(/\s+/g, ' ');
  const members = (owner, list) => [
    ...list.flatMap((member) =>
      typeFacts(
        `${owner}.${member.name.getText()}${member.questionToken ? '?' : ''}`,
        ts.isPropertySignature(member) ? member.type : member,
      ),
    ),
    ...(HANDED_OVER.has(name)
      ? []
      : [
          `${owner} requires ${
            list
              .filter((member) => !member.questionToken)
              .map((member) => member.name.getText())
              .toSorted()
              .join(', ') || 'nothing'
          }`,
        ]),
  ];
  function typeFacts(owner, type) {
    if (ts.isTypeLiteralNode(type)) return members(owner, type.members);
    if (ts.isArrayTypeNode(type)) return typeFacts(`${owner}[]`, type.elementType);
    if (ts.isParenthesizedTypeNode(type)) return typeFacts(owner, type.type);
    if (ts.isUnionTypeNode(type) || ts.isIntersectionTypeNode(type)) return type.types.flatMap((each) => typeFacts(owner, each));
    if (!ts.isFunctionLike(type)) return [`${owner}: ${text(type)}`];
    const parameters = type.parameters.filter((parameter) => parameter.name.getText() !== 'this');
    return [
      `${owner}() needs ${parameters.filter((each) => !each.questionToken).length} arguments`,
      ...parameters.flatMap((parameter, index) => typeFacts(`${owner}(${index})`, parameter.type)),
      ...typeFacts(`${owner}()`, type.type),
    ];
  }
  if (!ts.isInterfaceDeclaration(node)) return typeFacts(name, ts.isFunctionDeclaration(node) ? node : node.type);
  return [...(node.heritageClauses ?? []).map((clause) => `${name} ${text(clause)}`), ...members(name, node.members)];
}

/** What `oguard/sdk` exports as it runs, and by the types that are shipped. */
export function sdkFacts(values) {
  const files = readdirSync(join(ROOT, 'dist/types')).map((name) => join(ROOT, 'dist/types', name));
  const program = ts.createProgram(files, { noLib: true, noResolve: true, types: [], module: ts.ModuleKind.Preserve });
  const checker = program.getTypeChecker();
  const entry = checker.getSymbolAtLocation(program.getSourceFile(join(ROOT, 'dist/types/index.d.ts')));
  return [
    ...Object.entries(values).map(([name, value]) => `${name} is a ${typeof value}`),
    ...checker.getExportsOfModule(entry).flatMap((symbol) => {
      const { declarations } = symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
      return declarations.flatMap((node) => declarationFacts(symbol.name, node));
    }),
  ];
}
