// Which values are to be hidden, and how a program may print each.
import { percentDecoded } from '@oguard/util';
import type { Variable } from './env-syntax.ts';

/**
 * `distinctive` is no ordinary text, and is hidden wherever it stands. The others could be a word of any sentence, so they are
 * hidden only as whole words: `named` belongs to a variable that is named like a secret, and `plain` to any other.
 */
export type Kind = 'distinctive' | 'named' | 'plain';

export interface PrivateValue {
  /** As it may be printed. */
  text: string;
  kind: Kind;
}

const SECRET_NAME =
  /TOKEN|SECRET|PASSW|CREDENTIAL|(API|PRIVATE|ACCESS)_?KEY|(^|_)(KEY|PASS|PWD|PW|PIN|SALT|AUTH|PASSPHRASE|PASSCODE)$/i;
/** A number under such a name is a setting of the secret, as in `TOKEN_TTL`. */
const ENDS_AS_SECRET = /(TOKEN|SECRET|PASSWORD|KEY|PASS|PWD|PW|PIN|SALT|CODE)$/i;

const BOOLEANS = 'true false yes off enabled disabled none null undefined auto always never default';
const MODES =
  'development dev production prod test tests testing staging stage preview local sandbox live debug info warn warning ' +
  'trace verbose silent fatal strict';
const COMMON_SETTINGS = 'localhost http https json text utf8 utf-8 utc node root';
/** Hiding one of these where a tool says it would give it away, and would keep the guard from reading that tool. */
const WORDS_OF_TOOLS =
  'error errors fail failed failure pass passed passing skipped expected actual received found missing invalid cannot could ' +
  'not unable file line col title name message type port address connection refused database locked already use module exit status';
const PUBLIC_WORDS = new Set([BOOLEANS, MODES, COMMON_SETTINGS, WORDS_OF_TOOLS].join(' ').split(' '));

const PUBLIC_FORMS = [
  // A port, a count, a duration, a size or a version.
  /^-?\d{1,8}(\.\d{1,6})? ?(ms|[smhdwy%]|[kmg]i?b?)?$/i,
  /^v?\d{1,3}\.\d{1,3}(\.\d{1,3})?$/,
  // This machine, with no user and no query.
  /^(\w+:\/\/)?(localhost|127\.0\.0\.1|0\.0\.0\.0|\[?::1?\]?)(:\d+)?(\/[a-z]{0,12}(\/v\d)?\/?)?$/,
  // A locale or a time zone.
  /^[a-z]{2}[-_][A-Z]{2}(\.UTF-8)?$/,
  /^(Africa|America|Asia|Australia|Europe|Pacific|Etc)\/[A-Za-z_]+$/,
];

function kindOf(name: string, value: string): Kind | undefined {
  if (value.length < 3 || !/[\p{L}\d]/u.test(value) || PUBLIC_WORDS.has(value.toLowerCase())) return undefined;
  const isNumber = /^\d+$/.test(value);
  const isNamed = SECRET_NAME.test(name) && (!isNumber || ENDS_AS_SECRET.test(name));
  if (isNumber && isNamed && value.length > 3) return value.length >= 12 ? 'distinctive' : 'named';
  if (PUBLIC_FORMS.some((form) => form.test(value)) || (value.length < 4 && !isNamed)) return undefined;
  if (value.length >= 16 || (value.length >= 8 && !/^[\p{L} _-]+$/u.test(value))) return 'distinctive';
  return isNamed ? 'named' : 'plain';
}

/** What a program may take out of a value and print alone: a key's lines, a URL's password, a field of JSON. */
function partsOf(name: string, value: string): Variable[] {
  const found = (pattern: RegExp): string[][] => Array.from(value.matchAll(pattern), (match) => match.slice(1));
  const lines = value.includes('\n') ? value.split('\n').map((line) => line.trim()) : [];
  return [
    ...lines.filter((line) => line.length >= 8 && !line.startsWith('-----')).map((line): Variable => [name, line]),
    ...found(/:\/\/[^\s/:@]*:([^\s/]+)@/g).flatMap(([password]): Variable[] => [
      ['PASSWORD', password!],
      ['PASSWORD', percentDecoded(password!)],
    ]),
    ...[...found(/[?&;](\w+)=([^\s&;]+)/g), ...found(/"(\w+)"\s*:\s*"([^"]+)"/g)]
      .filter(([key]) => SECRET_NAME.test(key!))
      .flatMap(([key, inner]): Variable[] => [
        [key!, inner!],
        ...inner!
          .split('\\n')
          .slice(1, -2)
          .map((line): Variable => [key!, line]),
      ]),
    ...found(/^(?:Bearer|Basic) (\S+)$/g).map(([token]): Variable => ['TOKEN', token!]),
  ];
}

/** As it is, and as JSON, an inspector, a URL and base64 have it. */
function spellingsOf(value: string, kind: Kind): string[] {
  const json = JSON.stringify(value).slice(1, -1);
  const unquoted = json.replaceAll('\\"', '"');
  return [
    value,
    json,
    unquoted,
    unquoted.replaceAll("'", "\\'"),
    // Vitest and Jest quote a string in a diff so.
    value.replace(/["\\]/g, '\\$&'),
    encodeURIComponent(Buffer.from(value).toString()),
    ...(kind === 'distinctive' ? [Buffer.from(value).toString('base64').replace(/=+$/, '')] : []),
  ];
}

/** Every value of an env file is private, except those that are plainly public. */
export function privateValuesOf(variables: Variable[]): PrivateValue[] {
  return variables
    .flatMap(([name, value]): Variable[] => [[name, value.trim()], ...partsOf(name, value)])
    .flatMap(([name, value]) => {
      const kind = kindOf(name, value);
      return kind ? [...new Set(spellingsOf(value, kind))].map((text) => ({ text, kind })) : [];
    });
}

/** Of a process's variables, only those that are named like secrets are. `PWD` is no password there. */
export const secretsAmong = (env: NodeJS.ProcessEnv): Variable[] =>
  Object.entries(env).flatMap(([name, value]): Variable[] =>
    value && value.length >= 8 && name !== 'PWD' && SECRET_NAME.test(name) ? [[name, value]] : [],
  );
