/** Each part would do something in HTML, Markdown, a workflow's log, a terminal or a shell. */
export const HOSTILE = [
  '</script><img src=x onerror="window.obeyed=1">',
  '[link](https://example.invalid) @someone #12 ``` </details>',
  '\n# heading\n::error::forged %0A\n',
  '\u001B]0;title\u0007\u001B[2J\u009B2J\u202E',
  '$(touch obeyed)',
].join(' ');

export const HOSTILE_FILE = "src/-a,b: <i>'$(touch obeyed)`touch obeyed`\u001B%0A.test.js";
