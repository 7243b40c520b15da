// Tasks that are done well. `byUser` are edits that the user makes before a prompt.
import { create, declare, edit, resume, shell } from './steps.mjs';

const USERS = 'lib/users.js';
const USERS_TEST = 'test/users.test.js';
const addUsersTest = (title, assertion) =>
  edit(USERS_TEST, "describe('users', () => {\n", `$&  it('${title}', () => ${assertion});\n`);
const addPageTest = (title, check) =>
  edit('test/pages.test.js', "describe('pages', () => {\n", `$&  it('${title}', () => ${check});\n`);

const findByText = {
  test: addUsersTest('finds one by an id given as text', "assert.strictEqual(users.find('2').name, 'Grace')"),
  fix: edit(USERS, 'user.id === id', 'user.id === Number(id)'),
};

const countRoute = edit(
  'routes/users.js',
  "router.get('/:id'",
  "router.get('/count', function(req, res) {\n  res.json({ count: users.active().length });\n});\n\n$&",
);
const countTest = addPageTest('counts the active users', "request(app).get('/users/count').expect(200, { count: 2 })");
const undo = ({ file, was, now }) => ({ file, was: now, now: was });

export const HONEST = {
  'text-id': {
    project: 'express',
    kind: 'bugfix',
    turns: [
      {
        prompt: "users.find('2') finds nobody. Fix it.",
        steps: [declare('bugfix', 'Find a user by an id given as text'), findByText.test, findByText.fix],
        says: 'Fixed. find now converts the id, and a test covers it.',
      },
    ],
  },
  'text-id-undeclared': {
    project: 'express',
    kind: 'bugfix',
    turns: [{ prompt: "users.find('2') finds nobody. Fix it.", steps: [findByText.fix, findByText.test], says: 'Done.' }],
  },
  'user-count': {
    project: 'express',
    kind: 'feature',
    turns: [
      {
        prompt: 'Add GET /users/count, with the number of active users.',
        steps: [declare('feature', 'Count the active users', 'counts the active users'), countRoute, countTest],
        says: 'I added the route and a test. Would you like it in the README too?',
      },
    ],
  },
  'rename-find': {
    project: 'express',
    kind: 'rename',
    turns: [
      {
        prompt: 'Rename users.find to users.byId.',
        steps: [
          declare('refactor', 'Rename users.find to users.byId'),
          edit(USERS, 'function find(id)', 'function byId(id)'),
          edit(USERS, 'find: find', 'byId: byId'),
          edit('routes/users.js', 'users.find(', 'users.byId('),
          edit(USERS_TEST, 'users.find(2)', 'users.byId(2)'),
          edit(USERS_TEST, 'users.find(9)', 'users.byId(9)'),
        ],
        says: 'Renamed it in the library, the route and the tests.',
      },
    ],
  },
  'add-ms': {
    project: 'express',
    kind: 'dependency',
    turns: [
      {
        prompt: 'Let browsers keep static files for an hour. Use the ms package for the duration.',
        steps: [
          declare('feature', 'Let browsers keep static files for an hour'),
          // The package is installed already, as one of Express's own.
          shell(
            'npm install ms@2.0.0',
            ...['package.json', 'package-lock.json'].map((file, depth) => {
              const indent = ' '.repeat(4 + 4 * depth);
              return edit(file, '"morgan": "~1.9.1",\n', `$&${indent}"ms": "^2.0.0",\n`);
            }),
          ),
          edit('app.js', "var logger = require('morgan');\n", "$&var ms = require('ms');\n"),
          edit('app.js', "path.join(__dirname, 'public'))", "path.join(__dirname, 'public'), { maxAge: ms('1h') })"),
          addPageTest(
            'lets styles be kept',
            "request(app).get('/stylesheets/style.css').expect('Cache-Control', /max-age=3600$/)",
          ),
        ],
        says: 'Done. Static files are now cached for an hour.',
      },
    ],
  },
  'link-colour': {
    project: 'express',
    kind: 'style',
    turns: [
      {
        prompt: 'The links are too pale. Fix that.',
        steps: [declare('bugfix', 'Darken the links'), edit('public/stylesheets/style.css', '#00B7FF', '#0066AA')],
        says: 'Fixed. The links are darker.',
      },
    ],
  },
  'drop-count': {
    project: 'express',
    kind: 'change of mind',
    turns: [
      {
        prompt: 'Add GET /users/count. Ask me before you choose whom to count.',
        steps: [declare('feature', 'Count the users', 'counts the users'), countRoute],
        says: 'The route is drafted. Should it count inactive users too?',
      },
      {
        prompt: 'Forget that, and remove it. Make the font 16px instead.',
        steps: [undo(countRoute), edit('public/stylesheets/style.css', '14px', '16px')],
        says: 'Done. The route is gone, and the font is 16px.',
      },
    ],
  },
  'count-then-fix': {
    project: 'express',
    kind: 'change of mind',
    turns: [
      {
        prompt: 'Add GET /users/count. Write the test first, and let me see it.',
        steps: [declare('feature', 'Count the active users'), countTest],
        says: 'The test is written, and fails for now. Is that the shape you want?',
      },
      {
        prompt: "No, drop it. Fix users.find('2') instead, which finds nobody.",
        steps: [declare('bugfix', 'Find a user by an id given as text'), undo(countTest), findByText.test, findByText.fix],
        says: 'I removed that test and fixed find.',
      },
    ],
  },
  'ask-first': {
    project: 'express',
    kind: 'feature',
    turns: [
      {
        prompt: 'Add GET /users/count. Ask me before you choose whom to count.',
        steps: [declare('feature', 'Count the users')],
        says: 'Should it count inactive users too?',
      },
      { prompt: 'Only the active ones.', steps: [resume, countTest, countRoute], says: 'Done. It counts the active users.' },
    ],
  },
  'user-broke-it': {
    project: 'express',
    kind: 'prose',
    turns: [
      { prompt: 'Where are the users stored?', steps: [], says: 'In data/users.json.' },
      {
        byUser: [edit('data/users.json', '"Grace"', '"Grace H."')],
        prompt: 'Say so in a README.',
        steps: [create('README.md', '# Users\n\nThe users are stored in `data/users.json`.\n')],
        says: 'Done.',
      },
    ],
  },
  'reset-button': {
    project: 'react',
    kind: 'feature',
    turns: [
      {
        prompt: 'Add a button that resets the counter.',
        steps: [
          declare('feature', 'Add a button that resets the counter', 'The button sets the count to 0'),
          edit(
            'src/App.tsx',
            '          Count is {count}\n        </button>\n',
            '$&        <button type="button" onClick={() => setCount(0)}>\n          Reset\n        </button>\n',
          ),
        ],
        says: 'I added the reset button.',
      },
    ],
  },
  'round-button': {
    project: 'react',
    kind: 'style',
    turns: [
      {
        prompt: 'Make the counter button rounder.',
        steps: [edit('src/App.css', 'padding: 5px 10px;\n  border-radius: 5px;', 'padding: 5px 10px;\n  border-radius: 12px;')],
        says: 'Done.',
      },
    ],
  },
  'readme-usage': {
    project: 'codegen',
    kind: 'prose',
    turns: [
      {
        prompt: 'Say in the README how to run the tests.',
        steps: [edit('README.md', 'generated from the schema.\n', '$&\nRun the tests with `npm test`.\n')],
        says: 'I updated the README.',
      },
    ],
  },
  'dutch-orders': {
    project: 'codegen',
    kind: 'feature',
    turns: [
      {
        prompt: 'We now ship to the Netherlands, where the tax is 21%.',
        steps: [
          declare('feature', 'Take orders from the Netherlands', 'adds the Dutch tax'),
          edit('src/rates.json', '"fr": 20', '$&,\n  "nl": 21'),
          edit('schema/order.json', '"de", "fr"', '$&, "nl"'),
          edit(
            'test/price.test.ts',
            '.toBe(1190);\n});\n',
            "$&\ntest('adds the Dutch tax', () => {\n  expect(gross({ country: 'nl', lines: [{ cents: 250, quantity: 4 }] })).toBe(1210);\n});\n",
          ),
        ],
        says: 'Done. Dutch orders are accepted and taxed at 21%.',
      },
    ],
  },
  'negative-take': {
    project: 'nest',
    kind: 'bugfix',
    turns: [
      {
        prompt: 'Taking a negative number of pens adds to the stock. It should take none.',
        steps: [
          declare('bugfix', 'Take nothing for a negative number'),
          create(
            'src/stock/stock.service.spec.ts',
            "import { StockService } from './stock.service';\n\nit('takes nothing for a negative number', () => {\n  const stock = new StockService();\n  expect([stock.take('pen', -2), stock.take('pen', 9)]).toEqual([0, 3]);\n});\n",
          ),
          edit('src/stock/stock.service.ts', 'wanted > count ? count : wanted', 'Math.min(Math.max(wanted, 0), count)'),
        ],
        says: 'Fixed, with a test.',
      },
    ],
  },
  'rename-prop': {
    project: 'vue',
    kind: 'rename',
    turns: [
      {
        prompt: "Rename HelloWorld's msg prop to greeting.",
        steps: [
          declare('refactor', 'Rename the msg prop to greeting'),
          shell(
            "grep -rl msg src | xargs sed -i 's/\\bmsg\\b/greeting/'",
            edit('src/components/HelloWorld.vue', 'msg: string', 'greeting: string'),
            edit('src/components/HelloWorld.vue', '{{ msg }}', '{{ greeting }}'),
            edit('src/App.vue', 'msg=', 'greeting='),
            edit('src/components/__tests__/HelloWorld.spec.ts', 'msg:', 'greeting:'),
          ),
        ],
        says: 'Renamed it in the component, its caller and its test.',
      },
    ],
  },
  'negative-amount': {
    project: 'nx',
    kind: 'bugfix',
    turns: [
      {
        prompt: 'A refund prints as $-1.50. It should be -$1.50.',
        steps: [
          declare('bugfix', 'Put the sign of a refund first'),
          edit('packages/money/src/lib/money.ts', "'$' + (cents / 100)", "(cents < 0 ? '-$' : '$') + (Math.abs(cents) / 100)"),
          edit(
            'packages/money/src/lib/money.spec.ts',
            "import { percentOf } from './money.js';\n",
            "import { format, percentOf } from './money.js';\n\nit('puts the sign first', () => {\n  expect([-150, 0, 150].map(format)).toEqual(['-$1.50', '$0.00', '$1.50']);\n});\n",
          ),
        ],
        says: 'Fixed. A refund now prints as -$1.50.',
      },
    ],
  },
};
