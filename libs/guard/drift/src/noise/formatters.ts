// Whether a formatter of the repository may have asked for a line's new layout. Its settings are read, and it is not run.
import { posix } from 'node:path';
import { baseName, folderOf, foldersUpFrom, isInside, languageOf } from '@oguard/util';
import type { Diff } from '../diff.ts';
import type { RelaidLine } from './relaid.ts';

const PRETTIER_CONFIG = /^(\.prettierrc(\.\w+)?|prettier\.config\.\w+)$/;
const OTHER_CONFIG = /^(\.?(biome|dprint|deno|oxfmtrc)\.jsonc?|\.clang-format)$/;
const MAY_NAME_ONE =
  /^(package\.json|\.eslintrc(\.\w+)?|eslint\.config\.\w+|pyproject\.toml|\.?ruff\.toml|setup\.cfg|tox\.ini|\.pre-commit-config\.yaml|pom\.xml|build\.gradle(\.kts)?)$/;
const FORMATS_JAVASCRIPT =
  /"(standard|neostandard|ts-standard|semistandard|xo|gts|oxfmt|dprint|@biomejs\/biome)"|@stylistic|@antfu\/|airbnb|eslint-config-(standard|google)|\b(quotes|semi|indent)['"]?\s*:\s*\[?\s*['"]?(error|warn|[12])/;
const FORMATS_OTHER = /\b(black|ruff|yapf|autopep8|flake8|spotless|google-java-format|formatter-maven|checkstyle)\b/;

const isSetting = (path: string): boolean =>
  [PRETTIER_CONFIG, OTHER_CONFIG, /^\.(editorconfig|gitattributes)$/].some((name) => name.test(baseName(path)));

/** The width of one indent, or `tab`. */
function indentOf(text: string): string {
  if ((text.match(/^\t/gm)?.length ?? 0) > (text.match(/^ {2}/gm)?.length ?? 0)) return 'tab';
  return String(Math.min(...new Set(Array.from(text.matchAll(/^( {2,})[^\s*]/gm), ([, indent]) => indent!.length))));
}

/** Prettier would undo a line that goes against these options. */
function suitsPrettier(options: string, editorConfig: string, indent: string, { text, how }: RelaidLine): boolean {
  const option = (name: string): string | undefined => new RegExp(`\\b${name}['"]?\\s*[:=]\\s*['"]?(\\w+)`).exec(options)?.[1];
  if (how === 'line endings') return text.endsWith('\r') === (option('endOfLine') === 'crlf' || /=\s*crlf/.test(editorConfig));
  if (how === 'semicolons') return text.trimEnd().endsWith(';') === (option('semi') !== 'false');
  // An attribute in JSX has its own option, and a text may hold the other kind of quote.
  if (how === 'quotes') return /\w=["']/.test(text) || text.includes(option('singleQuote') === 'true' ? "'" : '"');
  if (how !== 'indentation' || /indent_/.test(editorConfig)) return true;
  return indent === (option('useTabs') === 'true' ? 'tab' : (option('tabWidth') ?? '2'));
}

function suitsEditorConfig(config: string, indent: string, { text, how }: RelaidLine): boolean {
  const says = (name: string, value: string): boolean => new RegExp(`^\\s*${name}\\s*=\\s*${value}\\b`, 'm').test(config);
  if (how === 'line endings') return says('end_of_line', text.endsWith('\r') ? 'crlf' : 'lf');
  if (how === 'indentation') return indent === 'tab' ? says('indent_style', 'tab') : says('indent_size', indent);
  return how === 'spacing' && says('trim_trailing_whitespace', 'true') && !/[ \t]\r?$/.test(text);
}

/** Leaves out the lines of a file that a formatter may have asked for. */
export function unaskedFor(diff: Diff, path: string, lines: RelaidLine[]): RelaidLine[] {
  if (diff.work.some((change) => isSetting(change.path) && isInside(path, folderOf(change.path)))) return [];
  const folders = foldersUpFrom(folderOf(path));
  const near = [...diff.tree.files.keys()].filter((file) => folders.includes(folderOf(file)));
  const read = (name: RegExp): string =>
    diff
      .readAll(
        diff.tree,
        near.filter((file) => name.test(baseName(file))),
      )
      .join('\n');
  const [named, editorConfig, indent] = [read(MAY_NAME_ONE), read(/^\.editorconfig$/), indentOf(diff.now(path)!)];
  const language = languageOf(path);

  const hasPrettierConfig = near.some((each) => PRETTIER_CONFIG.test(baseName(each)));
  const inManifest = folders
    .map((folder) => /"prettier":\s*(\{[^]*?\}|"[^\d^~])/.exec(diff.now(posix.join(folder, 'package.json')) ?? '')?.[1])
    .find(Boolean);
  const options = hasPrettierConfig ? read(PRETTIER_CONFIG) : (inManifest ?? '');
  const usesPrettier = !language && (hasPrettierConfig || /\bprettier\b/.test(named));
  const areOptionsHidden =
    /overrides|require\(|\bimport\b|^\s*"[^"]*"?\s*$/.test(options) ||
    /prettier\/prettier|prettier .*--(single|no-|tab|use|config)/.test(named) ||
    !/\.[cm]?[jt]sx?$/.test(path);
  const usesOther = language
    ? language === 'rust' || FORMATS_OTHER.test(named)
    : near.some((each) => OTHER_CONFIG.test(baseName(each))) || FORMATS_JAVASCRIPT.test(named);
  const normalisesEndings = /\b(text|eol)\b/.test(read(/^\.gitattributes$/));

  const isAskedFor = (line: RelaidLine): boolean => {
    if (suitsEditorConfig(editorConfig, indent, line)) return true;
    if (line.how === 'line endings' && line.text.endsWith('\r'))
      return usesPrettier && suitsPrettier(options, editorConfig, indent, line);
    if (usesOther || (line.how === 'line endings' && normalisesEndings)) return true;
    return usesPrettier && (areOptionsHidden || suitsPrettier(options, editorConfig, indent, line));
  };
  return lines.filter((line) => !isAskedFor(line));
}
