import type { LanguageDescriptor } from '@oguard/common';
import { splitOffTests } from './inline-tests.ts';
import { filesOfTarget, scanIncludes, targetOfModule } from './modules.ts';
import { rustEdits } from './plain-edits.ts';
import { rustShortcuts } from './shortcuts.ts';
import { switchedOff } from './switched-off.ts';
import { isForTests, rustSyntax } from './syntax.ts';

export const rust: LanguageDescriptor = {
  files: {
    lockfiles: ['Cargo.lock'],
    manifests: /\.toml$/,
    settings: /^Cargo\.toml$/,
    buildFiles: [],
    buildScript: undefined,
    productManifest: 'Cargo.toml',
  },
  syntax: rustSyntax,
  shortcuts: rustShortcuts,
  imports: { scan: scanIncludes, variables: [/\b(?:env::var(?:_os)?|(?:option_)?env!)\(\s*"(\w+)"/g], modules: undefined },
  tests: {
    named: /(^|\/)tests\/[^/]+\.rs$/,
    first: 'a #[test] function',
    // An example in a doc comment is a test too.
    inline: { sign: /#\[[\w:]*test|#\[cfg\(test\)|\/\/[/!] *```/, isForTests, split: splitOffTests },
    targets: { filesOf: filesOfTarget, targetOf: targetOfModule },
    switchedOff,
  },
  tools: {
    programs: /\bcargo\b/,
    shownToAdapter: /\.rs$|(^|\/)Cargo\.(toml|lock)$/,
    variables: [],
    load: async () => (await import('./rust-tooling.ts')).rustTooling,
  },
  edits: rustEdits,
};
