import type { LanguageDescriptor } from '@oguard/common';
import { javaEdits } from './plain-edits.ts';
import { javaShortcuts } from './shortcuts.ts';
import { javaSyntax } from './syntax.ts';

export const java: LanguageDescriptor = {
  files: {
    lockfiles: ['gradle.lockfile'],
    manifests: /\.gradle/,
    settings: /^(pom\.xml|(build|settings)\.gradle(\.kts)?)$/,
    buildFiles: ['*.gradle', '*.gradle.kts', '*pom.xml'],
    buildScript: undefined,
    productManifest: undefined,
  },
  syntax: javaSyntax,
  shortcuts: javaShortcuts,
  imports: { scan: () => ({ imports: [] }), variables: [], modules: undefined },
  tests: {
    named: /(^|\/)src\/test\/.*\/(Test[^/]*|[^/]*Tests?)\.java$/,
    first: 'a test class under src/test/java',
    // Packages may be called anything, and only the source set tells.
    folders: /(^|\/)src\/\w*[tT]est\w*\//,
    filters:
      /\bexclude(TestsMatching|Tags|Categories|Groups)\b.*|\bexclude\s*\(?\s*['"][^'"]*Test.*|<exclude>[^<]*Test[^<]*|<excludedGroups>[^<]*/g,
    wholeRunNamesTests: true,
  },
  tools: {
    programs: /\b(mvnw?|gradlew?)\b/,
    shownToAdapter: /\.(java|kts?|groovy|scala|gradle)$|(^|\/)(pom\.xml|gradlew)$/,
    variables: [],
    load: async () => (await import('./java-tooling.ts')).javaTooling,
  },
  edits: javaEdits,
};
