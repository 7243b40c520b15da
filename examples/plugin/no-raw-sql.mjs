// A rule: SQL is never put together from strings.
import { definePlugin, findAdded } from 'oguard/sdk';

const isBuilt = (node) =>
  node.kind() === 'binary_expression' || node.children().some((child) => child.kind() === 'template_substitution');

export default definePlugin({
  name: 'no-raw-sql',
  capabilities: [],
  rules: {
    'no-raw-sql': ({ changes }) =>
      changes
        .filter(({ isTest }) => !isTest)
        .flatMap((change) =>
          findAdded(change, '$DB.query($$$ARGS)')
            .filter(({ node }) => node.getMultipleMatches('ARGS').slice(0, 1).some(isBuilt))
            .map(({ line, text }) => ({
              file: change.path,
              line,
              message: 'This query is built from strings.',
              evidence: text,
              nextAction: 'Pass the values as parameters.',
            })),
        ),
  },
});
