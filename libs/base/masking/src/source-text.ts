// Hides private values in the lines of a file that is shown for review. Lines keep their places, and code stays readable.
import { relative } from 'node:path';
import { baseName, isCode, isProse, languageOf } from '@oguard/util';
import { isEnvFileName, knownEnvFiles } from './env-files.ts';
import { maskerOf } from './maskers.ts';

const MASK = '***';
const KEY_STORE =
  /^\.(npmrc|netrc|pypirc|pgpass|htpasswd|git-credentials)$|\.(pem|key|p8|ppk|tfvars|tfstate)$|^id_(rsa|dsa|ecdsa|ed25519)$|^kubeconfig$/i;
const NAMED_FOR_SECRETS = /secret|credential/i;

const KEY_BEGINS = /-----BEGIN [A-Z ]*PRIVATE KEY( BLOCK)?-----/;
const KEY_ENDS = /-----END [A-Z ]*PRIVATE KEY( BLOCK)?-----/;
/** A full line of a key, or its short last one. */
const KEY_TEXT =
  /[A-Za-z0-9+/]{32,}={0,2}|(?<=\\n)[A-Za-z0-9+/]+={0,2}(?=\\n)|(?<=^[\s+#]{0,40}["'`]?)[A-Za-z0-9+/=]+(?=(\\n)?["'`]?[\s+,;]{0,10}$)/g;
const KEY_HEADER = /^\s*$|^\s*(Proc-Type|DEK-Info|Version|Comment): /;

const SECRET_NAME = String.raw`(passw(?:or)?d|passphrase|secret|token|credentials?|(?:api|private|access|secret|signing|encryption)[_-]?key)`;
const QUOTED = new RegExp(
  String.raw`(${SECRET_NAME}["']?\]?(?:: ?\w{1,12})? {0,20}(?:[:=]|[!=]==?|:=) {0,20}(["'\x60]))([^\s"'\x60]{4,500})(?=\3)`,
  'gi',
);
const BARE = new RegExp(
  String.raw`(${SECRET_NAME} {0,20}(?:=|: ) {0,20}|--(?:token|password|secret|api-?key) )([^\s"'\x60]{4,500})`,
  'gi',
);
/** A reference to a value that is kept elsewhere, or a setting. */
const ELSEWHERE =
  /^\$[A-Za-z_]+$|\$[{(]|\{\{|^<.*>$|^(true|false|null|none|string|write|read|inherit|include|omit|same-origin)$/i;
const IN_URL = /(:\/\/[^\s/:@]{0,100}:)(?!\$\{|\{\{)[^\s/@"'`]{1,200}@/g;
const BEARER = /\b(Bearer |Basic )(?=[A-Za-z]{0,40}[\d=])[\w.~+/=-]{16,}/g;
const WEB_TOKEN = /\beyJ[\w-]{8,2000}\.eyJ[\w-]{8,}\.[\w-]*/g;

const isSource = (path: string): boolean => isCode(path) || languageOf(path) !== undefined;

/** A lexer has tokens too, so under that name only what looks random is taken for a secret. */
function isLiteralSecret(name: string | undefined, value: string): boolean {
  if (ELSEWHERE.test(value) || value.toLowerCase() === name?.toLowerCase()) return false;
  return name?.toLowerCase() !== 'token' || (value.length >= 8 && /\d/.test(value));
}

function withoutLiterals(text: string, isSourceCode: boolean, hidden: Set<string>): string {
  const hide = (all: string, lead: string, name: string | undefined, value: string): string => {
    if (!isLiteralSecret(name, value)) return all;
    if (value.length >= 8 && /\d/.test(value)) hidden.add(value);
    return lead + MASK;
  };
  const masked = text
    .replace(QUOTED, (all, lead: string, name: string, _quote, value: string) => hide(all, lead, name, value))
    .replace(IN_URL, `$1${MASK}@`)
    .replace(BEARER, `$1${MASK}`)
    .replace(WEB_TOKEN, MASK);
  // In code, what has no quotes is an expression, which a reviewer must see.
  return isSourceCode ? masked : masked.replace(BARE, hide);
}

/** Of a line in a file of secrets, only the name stays. */
function nameOnly(line: string): string {
  if (/^[\s{}[\],]*$/.test(line)) return line;
  const name = /^\s*(?:export\s+)?["']?[A-Za-z_][\w.-]{0,60}["']?\s*(?:=(?=[^=])|: |(?<=["']):)\s*/.exec(line)?.[0];
  return (name ?? /^\s*#?/.exec(line)![0]) + MASK;
}

const withoutStrings = (line: string): string =>
  /^\s*(import|from|use)\b|^\s*\} from\b/.test(line)
    ? line
    : line.replace(/(["'`])((?:\\.|(?!\1)[^\\]){0,2000})\1/g, (all, quote: string, text: string) =>
        text.length < 4 ? all : quote + MASK + quote,
      );

/** Give it a whole file, since the middle of a private key looks like nothing. */
export function withoutPrivateKeys(lines: string[]): string[] {
  let isInKey = false;
  return lines.map((line) => {
    const begins = line.includes('PRIVATE KEY') && KEY_BEGINS.test(line);
    if (!begins && !isInKey) return line;
    const masked = line.replace(KEY_TEXT, MASK);
    // Code may only name the first line of a key.
    isInKey = !KEY_ENDS.test(line) && (begins || masked !== line || KEY_HEADER.test(line));
    return masked;
  });
}

export interface SourceMasker {
  /** Whether a file exists to hold secrets, so that none of its values is shown. */
  isPrivate(path: string): boolean;
  lines(path: string, lines: string[]): string[];
  /** What it has masked for its name alone, if that is no ordinary word. Other text may quote it without the name. */
  hidden: Set<string>;
}

/** `secrets` are hidden wherever they stand, as are the values in `envTexts`, which are versions of env files. */
export function sourceMasker(root: string, found: { secrets: string[]; envTexts: string[] }): SourceMasker {
  const masker = maskerOf(root, found);
  const envFiles = new Set(knownEnvFiles(root).map((path) => relative(root, path).replaceAll('\\', '/')));
  const isPrivate = (path: string): boolean =>
    isEnvFileName(path) ||
    envFiles.has(path) ||
    KEY_STORE.test(baseName(path)) ||
    (NAMED_FOR_SECRETS.test(baseName(path)) && !isProse(path));
  const hidden = new Set<string>();
  return {
    isPrivate,
    hidden,
    lines(path, given) {
      const lines = isPrivate(path) ? given.map(isSource(path) ? withoutStrings : nameOnly) : given;
      const mask = (text: string): string => withoutLiterals(masker.text(text), isSource(path), hidden);
      const together = mask(lines.join('\n')).split('\n');
      // A value of several lines became one mask.
      return together.length === lines.length ? together : lines.map(mask);
    },
  };
}
