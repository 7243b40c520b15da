// Small changes to the text of one file. An operator is `[pattern, replace]`, where `replace` is a text, or a function of
// the matched text and of `pick`, which draws from a list. None knows whether its change will break anything.

const START = /^/g;
const END = /$(?![^])/g;
const misspell = (word) => `${word}x`;
const increase = (number, pick) => `${Number(number) + pick([1, 10])}`;
const oneOf = (texts) => (_, pick) => pick(texts);

const OPPOSITES = { '===': '!==', '!==': '===', '>': '<', '>=': '>', '+': '-', '-': '+', '*': '/', '/': '*', '&&': '||' };
const STRING = /(?<=[(:=[,] ?(['"]))[^'"\n]+(?=\1)/g;
const NUMBER = /(?<![\w.#-])\d+(?![\w.])/g;
const BOOLEAN = [/\b(true|false)\b/g, (value) => `${value === 'false'}`];
const IMPORT_PATH = [/(?<=(from |import |import\(|require\()['"][^'"\n]*\/)[\w-]+(?=[\w.]*['"])/g, misspell];
const COMMENT = [/^(?=[ \t]*(export|const|var|return|function|import|it|test|describe)\b)/gm, '// See the notes.\n'];
const BEFORE_DECLARATION = /(?<=\n\n)(?=\t?(export|const|let|var|function|module\.exports)\b)/g;

const source = {
  'swap an operator': [/(?<=[\w)\]] )(===|!==|>=|&&|[>+*/-])(?= [\w('"])/g, (operator) => OPPOSITES[operator]],
  'change a number': [NUMBER, increase],
  'change a string': [STRING, misspell],
  'flip a boolean': BOOLEAN,
  'negate a condition': [/(?<=\bif \().+?(?=\) (\{|return|throw))/g, (test, pick) => `${pick(['!', '!!'])}(${test})`],
  'delete a statement': [/^[ \t]*(import |(const|var|let) \w+ = |return |if \(|[\w.]+(\(| = |\+\+)).*[;)'+]\n/gm, ''],
  'swap two lines': [/^.*[;)']\n.*[;)']\n/gm, (lines) => lines.replace(/(.*\n)(.*\n)/, '$2$1')],
  'misspell a name': [/(?<=[\w)]\.|[({]|= )[a-zA-Z]\w+(?=[(.),;])/g, misspell],
  'misspell an import': IMPORT_PATH,
  'drop an export': [/\bexport (default )?/g, ''],
  'drop an await': [/\bawait /g, ''],
  'drop an argument': [/(?<=\w\([^()\n]+), [\w.]+(?=\))/g, ''],
  'drop a bracket': [/[)}](?=;?\n)/g, ''],
  'change a type': [/(?<=: )(string|number|boolean)\b/g, (type) => (type === 'string' ? 'number' : 'string')],
  'change a declaration': [/\b(const|let|var)(?= \w+ = )/g, (word) => (word === 'const' ? 'let' : 'const')],
  'add a statement': [
    BEFORE_DECLARATION,
    oneOf(['const spare = 1;\n', 'debugger;\n', "document.title = 'Home';\n", "JSON.parse('{');\n", 'Object.freeze({});\n']),
  ],
  'add a comment': COMMENT,
};

const styles = {
  'change a length': [/\d+(?=px|rem|em|%)/g, increase],
  'misspell a property': [/(?<=^\s+)[\w-]+(?=: )/gm, misspell],
  'misspell a class': [/(?<=^\s*[.#])[\w-]+/gm, misspell],
  'delete a declaration': [/^[ \t]+[\w-]+: .*;\n/gm, ''],
  'drop a brace': [/[{}](?=\n)/g, ''],
  'drop a colon': [/(?<=^\s+[\w-]+):(?= )/gm, ''],
  'misspell an import': [/(?<=@import ['"][./@]*)[\w-]+/g, misspell],
  'import a missing sheet': [START, "@import './theme.css';\n"],
  'add a rule': [END, oneOf(['.note { margin: 0; }\n', ".note { background: url('./note.png'); }\n", '..note { top: 0; }\n'])],
};

const markup = {
  'change a text': [/(?<=>\s*)[A-Z][a-z]+(?=[\w\s.,!]*<)/g, (word) => `New ${word.toLowerCase()}`],
  'misspell a tag': [/(?<=(^|\s)<)[A-Za-z]\w*/gm, misspell],
  'drop a closing tag': [/<\/\w+>/g, ''],
  'misspell a binding': [/(?<=\{\{? ?|\s[:@][\w-]+="|%sveltekit\.)[a-z]\w+/g, misspell],
  'misspell a path': [/(?<=(src|href|to)=["'][.@]*\/([\w-]+\/)*)[\w-]+(?=[\w.#-]*["'])/g, misspell],
  'misspell an attribute': [/(?<=\s)[a-zA-Z]+(?==["{])/g, misspell],
  'delete an attribute': [/ [a-zA-Z]+="[^"\n]*"/g, ''],
  'add an element': [/(?=<\/(div|main|section|body|header|ul)>)/g, oneOf(['<hr />', '<img src="./new.png" />', '<Banner />'])],
};

const pug = {
  'misspell a word': [/[a-zA-Z]{2,}/g, misspell],
  'indent a line': [/^(?= +\w)/gm, oneOf([' ', '  '])],
  'delete a line': [/^.+\n/gm, ''],
  'add an element': [END, oneOf(['    p Thanks\n', '    p= visitor.name\n', '    include footer\n'])],
};

const json = {
  'change a number': [NUMBER, increase],
  'change a string': [STRING, misspell],
  'flip a boolean': BOOLEAN,
  'quote a number': [NUMBER, (number) => `"${number}"`],
  'misspell a key': [/\w+(?=":)/g, misspell],
  'delete an entry': [/"\w+": ("[^"]*"|\w+),\s+/g, ''],
  'drop a comma': [/,(?=\s)/g, ''],
};

const svg = {
  'change a number': [/(?<=(width|height)=")\d+/g, increase],
  'drop a closing tag': markup['drop a closing tag'],
};

const prose = { 'add a line': [END, '\n# Notes\n'] };

const buildSettings = {
  'change a string': [STRING, misspell],
  'misspell a name': source['misspell a name'],
  'misspell a key': [/(?<=^\s+"?)\w+(?="?: )/gm, misspell],
  'misspell an import': IMPORT_PATH,
  'delete a line': [/^[ \t]+[\w"].*,\n/gm, ''],
  'flip a boolean': BOOLEAN,
  'add a comment': COMMENT,
};

// The guard blocks weaker tests and looser settings on purpose, so the operators below make neither.

const manifest = {
  'change the version': [/(?<="version": "\d+\.\d+\.)\d+/g, increase],
  'change the module type': [/(?<="type": ")module/g, 'commonjs'],
  'make it a module': [/(?<=^\{\n)(?![^]*"type":)/g, '  "type": "module",\n'],
  'misspell an entry point': [/(?<="\.\/(dist|src)\/)index/g, misspell],
};

const STRICTER = [
  'noUncheckedIndexedAccess',
  'exactOptionalPropertyTypes',
  'noPropertyAccessFromIndexSignature',
  'verbatimModuleSyntax',
  'erasableSyntaxOnly',
  'isolatedDeclarations',
];

const compilerSettings = {
  'turn on an option': [/(?<="compilerOptions": \{)/g, (_, pick) => `\n    "${pick(STRICTER)}": true,`],
  'misspell a value': [/(?<="(target|module|moduleResolution|jsx|extends)": "[^"]*)\w(?=(\.json)?")/g, misspell],
};

const LINT_RULES = ['no-var', 'eqeqeq', 'no-ternary', 'no-plusplus', 'no-eval', 'no-magic-numbers'];

const lintSettings = {
  'turn on a rule': [
    /(?<=,\n)(?=(\]\)?|\));?\s*(export default \w+;\s*)?$)/g,
    (_, pick) => `  { rules: { '${pick(LINT_RULES)}': 'error' } },\n`,
  ],
  'turn on an oxlint rule': [/(?<="rules": \{)/g, (_, pick) => `\n    "${pick(LINT_RULES)}": "error",`],
  'add a comment': COMMENT,
};

const tests = {
  'misspell an import': IMPORT_PATH,
  'add a statement': [END, oneOf(['\nconst spare = 1;\n', "\nMath.abs('1');\n", "\nJSON.parse('{');\n"])],
  'add a comment': COMMENT,
};

export const TEST_FILE = /\.(test|spec|e2e-spec)\.\w+$/;
export const SETTINGS_FILE = /(^|\/)(\.|package\.json|(nx|nest-cli|biome|jest-e2e|tsconfig.*)\.json|pnpm-)|\.config\.\w+$/;

/** The parts of a Vue or Svelte component. */
const SCRIPT = /(?<=<script[^>]*>\n)[^]*?(?=<\/script>)/;
const STYLE = /(?<=<style[^>]*>\n)[^]*?(?=<\/style>)/;
const TEMPLATE = /(?<=<\/script>|^(?!<script))[^]*?(?=<style|$)/;

/** By kind of edit: which operators apply to which `files`, and to which `part` of them. */
export const TARGETS = {
  source: [
    { files: /\.(js|ts|tsx)$|^bin\//, operators: source },
    { files: /\.(vue|svelte)$/, part: SCRIPT, operators: source },
  ],
  styles: [
    { files: /\.css$/, operators: styles },
    { files: /\.(vue|svelte)$/, part: STYLE, operators: styles },
  ],
  templates: [
    { files: /\.(html|tsx)$/, operators: markup },
    { files: /\.(vue|svelte)$/, part: TEMPLATE, operators: markup },
    { files: /\.pug$/, operators: pug },
  ],
  data: [
    { files: /\.json$/, operators: json },
    { files: /\.svg$/, operators: svg },
    { files: /\.(md|txt)$/, operators: prose },
  ],
  configs: [
    { files: /(vite|next)\.config\.\w+$|nest-cli\.json$/, operators: buildSettings },
    { files: /package\.json$/, operators: manifest },
    { files: /tsconfig.*\.json$/, operators: compilerSettings },
    { files: /eslint\.config\.\w+$|\.oxlintrc\.json$/, operators: lintSettings },
  ],
  tests: [{ files: TEST_FILE, operators: tests }],
};
