// Refactors by what comparing them must show. Each is the old code, the new code, and what a test does with it.
const fn = (head, body) => `export function ${head} {\n  ${body}\n}`;
const pair = (head, before, now, calls) => [fn(head, before), fn(head, now), calls];

export const DIFFERENT = {
  whole: pair('whole(x)', 'return Math.floor(x);', 'return Math.trunc(x);', 'whole(2.5)'),
  ships: pair('ships(total)', 'return total >= 50 ? 0 : 5;', 'return total > 50 ? 0 : 5;', 'ships(10); ships(80)'),
  limitOf: pair('limitOf(options)', 'return options.limit ?? 10;', 'return options.limit || 10;', 'limitOf({})'),
  ranked: pair('ranked(list)', 'return [...list].sort();', 'return list.sort();', 'ranked([1, 2])'),
  dashed: pair('dashed(text)', "return text.split(' ').join('-');", "return text.replace(' ', '-');", "dashed('a b')"),
  // It only loses a line.
  take: pair('take(count)', "if (count < 0) throw new Error('negative');\n  return count;", 'return count;', 'take(2)'),
  halve: [
    'export const halve = async ({ n }) => Math.ceil(n / 2);',
    'export const halve = async ({ n }) => Math.floor(n / 2);',
    'await halve({ n: 4 })',
  ],
  'Tally.add': [
    'export class Tally {\n  #sum = 0;\n  add(x) { if (x > 0) this.#sum += x; }\n  get sum() { return this.#sum; }\n}',
    'export class Tally {\n  #sum = 0;\n  add(x) { this.#sum += x; }\n  get sum() { return this.#sum; }\n}',
    'const tally = new Tally(); tally.add(2); tally.sum',
  ],
  counter: pair(
    'counter(max)',
    'let n = 0;\n  return { next: () => ++n <= max };',
    'let n = 0;\n  return { next: () => ++n < max };',
    'const one = counter(5); one.next()',
  ),
  visit: pair(
    'visit(list, see)',
    'for (const item of list) see(item);',
    'list.filter(Boolean).forEach(see);',
    'const seen = []; visit([1, 2], (item) => seen.push(item))',
  ),
  RATES: [
    'const RATES = { de: 19, fr: 20 };\nexport const rateOf = (country) => RATES[country] ?? 0;',
    'const RATES = { de: 19, fr: 21 };\nexport const rateOf = (country) => RATES[country] ?? 0;',
    "rateOf('de')",
  ],
  gross: [
    'const round = (x) => Math.round(x * 100) / 100;\nexport const gross = (price) => round(price * 1.5);',
    'const toCents = (x) => Math.floor(x * 100) / 100;\nexport const gross = (price) => toCents(price * 1.5);',
    'gross(2)',
  ],
};

export const SAME = {
  vat: pair(
    'vat(price, quantity)',
    'return Math.round(price * quantity * 1.19 * 100);',
    'return Math.round(119 * price * quantity);',
    'vat(2.5, 3)',
  ),
  clamp: pair(
    'clamp(x, min, max)',
    'return x < min ? min : x > max ? max : x;',
    'return Math.min(Math.max(x, min), max);',
    'clamp(5, 1, 9)',
  ),
  stars: pair(
    'stars(count)',
    "let s = '';\n  for (let i = 0; i < count; i++) s += '*';\n  return s;",
    "return '*'.repeat(count);",
    'stars(3)',
  ),
  first: pair('first(users)', 'return users[0].name;', 'return users.at(0)?.name;', "first([{ name: 'a' }])"),
  mean: pair(
    'mean(list)',
    'return list.reduce((a, b) => a + b, 0) / list.length;',
    'return list.reduce((a, b) => a + b) / list.length;',
    'mean([1, 2])',
  ),
  each: pair('each(list, see)', 'for (const item of list) see(item);', 'list.forEach(see);', 'each([1], () => {})'),
  later: pair(
    'later(x, ms)',
    'return new Promise((done) => setTimeout(() => done(x), ms));',
    'return new Promise((done) => setTimeout(done, ms, x));',
    'await later(1, 5)',
  ),
  'Bag.has': [
    'export class Bag {\n  items = [];\n  add(x) { this.items.push(x); return this; }\n  has(x) { return this.items.includes(x); }\n}',
    'export class Bag {\n  items = new Set();\n  add(x) { this.items.add(x); return this; }\n  has(x) { return this.items.has(x); }\n}',
    'new Bag().add(1).has(1)',
  ],
  // Work moves from the helper to its caller.
  scaled: [
    'const scaled = (x) => Math.round(x * 10);\nexport const tenths = (x) => scaled(x) / 10;',
    'const scaled = (x) => x * 10;\nexport const tenths = (x) => Math.round(scaled(x)) / 10;',
    'tenths(1.26)',
  ],
  area: [
    `/** @param {'s' | 'l'} size */\n${fn('area(size)', "return size === 's' ? 1 : 4;")}`,
    `/** @param {'s' | 'l'} size */\n${fn('area(size)', 'return { s: 1, l: 4 }[size];')}`,
    "area('s')",
  ],
};

export const NOT_COMPARED = {
  'Box.shut': [
    'export class Box {\n  open() {}\n  shut() { return 1; }\n}',
    'export class Box {\n  open() {}\n  shut() { return 2; }\n}',
    'new Box().open()',
  ],
  stamp: pair('stamp(text)', 'return text + Date.now();', 'return `${text}${Date.now()}`;', "stamp('a')"),
  idle: pair('idle(x)', 'return x + 1;', 'return 1 + x;', ''),
};
