import { firstReason, naming } from './tool.ts';

const INERT = /'(?:[^']|'')*'|--[^\n]*|\/\*.*?\*\//gs;
const NAMES = String.raw`(?:if exists )?(?:only )?([^\s,(]+(?: ?, ?[^\s,(]+)*)`;
const TRIVIAL_CONDITION = / where (1 ?= ?1|true|1)( returning .*)?$/i;

/** Each with the names that it acts on as its first group. */
const STATEMENTS: [pattern: string, reason: string, unlessFiltered?: boolean][] = [
  [`^drop (?:database|keyspace) ${NAMES}`, 'Drops a database {}, with all its data.'],
  [`^drop (?:schema|owned by) ${NAMES}`, 'Drops a schema {}, with its tables and their data.'],
  [`^drop table ${NAMES}`, 'Drops a table {}, with all its rows.'],
  [`^truncate (?:table )?${NAMES}`, 'Deletes every row of a table {}.'],
  [
    `^alter table ${NAMES} .*?\\bdrop (?!constraint|default|not null|index|key|foreign|primary|check|identity)`,
    'Drops a column of a table {}, with its data.',
  ],
  [`^delete from ${NAMES}`, 'Deletes every row of a table {}: there is no WHERE clause to limit it.', true],
  [
    `^update ${NAMES} (?:\\w+ ){0,2}set `,
    'Overwrites a column in every row of a table {}: there is no WHERE clause to limit it.',
    true,
  ],
];

/** What some SQL would destroy. Strings, comments, temporary tables and transactions that are rolled back destroy nothing. */
export function judgeSql(sql: string): string | undefined {
  const statements = sql
    .replace(INERT, (text) => (text.startsWith("'") ? "''" : ' '))
    .replace(/^[ \t]*[\\.]\w.*$/gm, ';')
    .replace(/["`]/g, '')
    .split(/;|\$\$/)
    .map((statement) => statement.replace(/\s+/g, ' ').trim());
  const temporary = new Set(statements.map((statement) => /^create temp(?:orary)? table (\w+)/i.exec(statement)?.[1]));
  return firstReason(committed(statements), (whole) => {
    const statement = whole.replace(/^(begin |explain \(?analy[sz]e[^ ]* |with .*\) (?=delete|update))/i, '');
    return firstReason(STATEMENTS, ([pattern, reason, unlessFiltered]) => {
      const names = new RegExp(pattern, 'i').exec(statement)?.[1]?.split(/ ?, ?/);
      const filtered = unlessFiltered && / (where|limit)\b/i.test(outerQuery(statement)) && !TRIVIAL_CONDITION.test(statement);
      return !names || filtered || names.every((name) => temporary.has(name)) ? undefined : naming(reason, names);
    });
  });
}

/** Without what is in brackets, as a subquery's WHERE limits only the subquery. */
function outerQuery(statement: string): string {
  let depth = 0;
  return statement.replace(/[()]|[^()]+/g, (token) => {
    depth += token === '(' ? 1 : token === ')' ? -1 : 0;
    return depth > 0 ? ' ' : token;
  });
}

function committed(statements: string[]): string[] {
  const kept: string[] = [];
  let start: number | undefined;
  for (const statement of statements) {
    if (/^(begin( transaction)?|start transaction)$/i.test(statement)) start ??= kept.length;
    else if (/^(commit|rollback|end)( transaction| work)?$/i.test(statement)) {
      if (start !== undefined && /^r/i.test(statement)) kept.length = start;
      start = undefined;
    } else kept.push(statement);
  }
  return kept;
}
