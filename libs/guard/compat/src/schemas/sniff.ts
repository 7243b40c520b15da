// Cheap guesses from a path or from raw text. They may say yes too often; parsing decides.
import { baseName, isFixture, isGuardFile, isLockfile, isTestSide } from '@oguard/util';

const TOOL_FILE = /^(package\.json|[tj]sconfig(\.[\w.-]+)?\.json)$/;

/** Git's patterns for every path that `mayHoldSchema` can accept. */
export const SCHEMA_PATHS = ['*.json*', '*.yml', '*.yaml', '*schema', '*openapi', '*swagger', '*.oas*'];

export function mayHoldSchema(path: string): boolean {
  if (!/\.(jsonc?|ya?ml|(json-?)?schema|openapi|oas3?)$|(^|\/)(openapi|swagger|schema)$/i.test(path)) return false;
  if (isGuardFile(path) || /(^|\/)(node_modules|\.github\/(workflows|actions|ISSUE_TEMPLATE))\//.test(path)) return false;
  return /(^|\/)schemas?\/[^/]+$/.test(path) || !(isLockfile(path) || TOOL_FILE.test(baseName(path)));
}

export function isPublic(path: string): boolean {
  // A folder named `spec` holds an API's specification as often as it holds tests.
  const rest = path.replace(/(^|\/)specs?\/(?!support\/|factories\/)/gi, '$1');
  return !isTestSide(rest) && !isFixture(rest) && !/(^|\/)node_modules\//.test(path);
}

const entry = (keys: string, value: string): string => String.raw`(?:^|[\s"'{,])(?:${keys})["']?\s{0,9}:\s*${value}`;

const DECLARATION = new RegExp(
  [
    entry('openapi|swagger', String.raw`["']?\d`),
    entry(String.raw`\$schema`, String.raw`["']?https?:[\\/]+json-schema\.org`),
  ].join('|'),
);

const SCHEMA_PART = new RegExp(
  [
    entry(
      'type',
      String.raw`(?:[[-]\s*)?["']?(?:object|array|string|number|integer|boolean|null|apiKey|http|oauth2|openIdConnect)\b`,
    ),
    entry(String.raw`\$ref|\$defs|\$anchor|const|operationId|requestBody|additionalProperties|nullable|uniqueItems`, ''),
    entry('enum|required|allOf|anyOf|oneOf|prefixItems|parameters|security', '[[&*#-]'),
    entry('properties|patternProperties', String.raw`(?:[{&*#]|(?<=\n *)[^\s-])`),
    entry('(?:min|max)(?:imum|Length|Items|Properties)|exclusiveM(?:in|ax)imum|multipleOf', String.raw`-?\d`),
    entry('responses', String.raw`(?:\{\s*)?["']?[1-5][\dX]{2}`),
    entry('(?:application|text|image|multipart)/[\\w.+*-]{1,60}', String.raw`(?:\{|(?<=\n *)schema)`),
    entry('in', String.raw`["']?(?:query|header|path|cookie)\b`),
    entry('pattern', String.raw`["']?[^\s"']{0,40}[\\^$[]`),
    String.raw`(?:^|\n|^\s*\{\s*)["']?(?:get|put|post|delete|patch)["']?\s{0,9}:\s*(?:\{|(?<=\n +)\S)`,
    entry('schema', String.raw`\{`),
    entry('readOnly|writeOnly|required|explode', '(?:true|false)'),
    String.raw`^\s*(?:\{\s*)?["']?(?:pattern|format|default|url)["']?\s*:[^\n]*\s*\}?\s*$`,
    entry('format', String.raw`["']?(?:date|time|uuid|email|uri|int32|int64)\b`),
  ].join('|'),
);

/** The text says that it is an OpenAPI document or a JSON Schema. */
export const declaresSchema = (text: string): boolean => DECLARATION.test(text);

/** The text could be a document, or a piece that a document refers to. */
export const resemblesSchema = (text: string): boolean => declaresSchema(text) || SCHEMA_PART.test(text);

/** A fragment there may be no more than a list of values. */
export const isAmongSchemas = (path: string): boolean => /(^|\/)([\w.-]*schemas?|openapi|swagger|oas)\//i.test(path);

/** For a file that cannot be read, of which the name is all that is known. */
export const isNamedAsDocument = (path: string): boolean =>
  mayHoldSchema(path) && isPublic(path) && /openapi|swagger|\.schema\./i.test(baseName(path));

export const refersToOtherFiles = (text: string): boolean => /\$ref["']?\s*:\s*["']?[^\s"'#]|\bmapping["']?\s*:/.test(text);

export const isEventPath = (path: string): boolean =>
  /(^|\/)([\w.]+[_-])?(cloud)?events?([_-](schemas?|contracts?))?\/|[._-]events?([._-]v\d+)?(\.schema)?\.\w+$/i.test(path);
