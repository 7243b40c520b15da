import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { assetsDir } from '@oguard/os';
import { REPORT_MARKS, visible } from '@oguard/util';
import type { PageData } from '../snapshot.ts';

const asset = (name: string): string => readFileSync(join(assetsDir(), name), 'utf8');

const allowed = (source: string): string => `'sha256-${createHash('sha256').update(source).digest('base64')}'`;

const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Nothing in it can end its element, or drive a terminal that prints the file. */
const asJson = (data: PageData): string => JSON.stringify(data).replace(/[<\u007F-\u009F\u2028-\u202E\u2066-\u2069]/g, escaped);

/** The whole page in one piece. Its policy lets nothing run but its own script, and lets a file load nothing at all. */
export function pageDocument(data: PageData): string {
  // The minifier leaves control characters in strings as they are, and HTML would change them.
  const script = visible(asset('page.js'));
  const style = asset('page.css');
  const policy = [
    "default-src 'none'",
    `script-src ${allowed(script)}`,
    `style-src ${allowed(style)}`,
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
    ...(data.writtenAt === undefined ? ["connect-src 'self'"] : []),
  ].join('; ');
  return `<!doctype html>
<!-- prettier-ignore -->
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${REPORT_MARKS.tool}</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body>
<noscript>This page needs JavaScript. In a terminal, <code>oguard status</code> shows the gist.</noscript>
<div id="page"></div>
<script type="application/json" id="data">${asJson(data)}</script>
<script>${script}</script>
</body>
</html>
`;
}
