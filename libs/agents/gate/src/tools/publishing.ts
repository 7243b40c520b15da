import { subcommands, type Family, type Rule } from './tool.ts';

const PUBLISHES = 'Publishes a release to a registry. The version cannot be taken back or used again.';
const WITHDRAWS = 'Withdraws a published package {}, breaking installs that depend on it.';
const LOCAL_REGISTRY = { unless: /--registry[= ]https?:\/\/(localhost|127\.0\.0\.1)\b/ };

const NPM: Rule[] = [
  ['publish', PUBLISHES, LOCAL_REGISTRY],
  ['npm publish', PUBLISHES],
  ['workspace \\S+ ... publish', PUBLISHES],
  ['unpublish', WITHDRAWS, LOCAL_REGISTRY],
  ['deprecate', 'Marks a published package as deprecated for all its users.'],
  ['owner|dist-tag rm|remove', 'Removes an owner or a tag from a published package {}.'],
];

export const PUBLISHING: Family = {
  'npm pnpm yarn bun': subcommands(...NPM),
  'lerna changeset jsr deno poetry uv flit hatch vsce ovsx': subcommands(['publish', PUBLISHES], ['unpublish', WITHDRAWS]),
  'semantic-release release-it np': subcommands(['', PUBLISHES, { unless: /(^| )(-d|--version)( |$)/ }]),
  nx: subcommands(['release', PUBLISHES, { unless: /(^| )(-d|version|changelog|plan(:check)?|--skip-publish)( |$)/ }]),
  cargo: subcommands(['publish', PUBLISHES, { unless: / -n( |$)/ }], ['yank', WITHDRAWS, { unless: /--undo/ }]),
  twine: subcommands(['upload', PUBLISHES, { unless: /test\.?pypi/ }]),
  gem: subcommands(['push', PUBLISHES], ['yank', WITHDRAWS]),
  'mvn mvnw': subcommands(['... deploy|release:perform', PUBLISHES]),
  'gradle gradlew': subcommands(['... (.*:)?publish', PUBLISHES]),
  dotnet: subcommands(['nuget push', PUBLISHES], ['nuget delete', WITHDRAWS]),
};
