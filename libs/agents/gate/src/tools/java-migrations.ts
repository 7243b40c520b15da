// Flyway and Liquibase, as programs and as plugins of Maven and Gradle.
import { sqlAfter } from './databases.ts';
import { isScratchDatabase, MANY, UNDOES, WIPES } from './migrations.ts';
import { firstOf, isRehearsal, subcommands, type Family, type Rule, type Tool } from './tool.ts';

/** `task` gives the pattern for a command of Flyway. Its settings are `-name=value`, or `-Dflyway.name=value` in a build. */
function flywayRules(task: (command: string) => string): Rule[] {
  const cannotClean = /[-.]cleanDisabled=true/;
  return [
    [`... ${task('clean')}`, WIPES, { unless: cannotClean }],
    [
      `... ${task('migrate')}|${task('validate')}`,
      'Wipes the database if a migration fails validation.',
      { with: /[-.]cleanOnValidationError=true/, unless: cannotClean },
    ],
    // The target is undone too.
    [`... ${task('undo')}`, UNDOES, { with: /[-.]target=0*[01](\.0+)*\??( |$)/, unless: /[-.]dryRunOutput=/ }],
  ];
}

/** `flyway check` empties whichever database it is given to build in. */
const buildsInRealDatabase: Tool = ({ args }, { holes }) => {
  const url = args.map((arg) => /^-(?:check\.)?buildUrl=(.*)/.exec(arg)?.[1]).find(Boolean);
  if (url === undefined || !args.includes('check') || isRehearsal(args)) return undefined;
  const shown = holes.show(url);
  const isForBuilds = isScratchDatabase(shown) || /(?<![a-z])build(?![a-z])[^/]*$/i.test(shown);
  return isForBuilds && !args.includes(`-url=${url}`)
    ? undefined
    : 'Wipes the database that is given as the build database, which may be a real one.';
};

const flyway = firstOf(subcommands(...flywayRules((command) => command)), buildsInRealDatabase);

/** Liquibase takes `drop-all` and `dropAll` in any case, and its options too. */
const liquibase: Tool = (call, context) => {
  const args = call.args.map((arg) =>
    arg.replace(/^[a-z-]+(?==|$)/i, (name) => (/^(-|drop|exec|roll)/i.test(name) ? name.toLowerCase() : name)),
  );
  return firstOf(
    subcommands(
      ['drop-?all', WIPES],
      [`rollback-?count ${MANY}`, UNDOES],
      ['rollback-?count', UNDOES, { with: new RegExp(`--count=${MANY}`) }],
    ),
    sqlAfter(/(^| )execute-?sql( |$)/, '--sql-file --sqlfile'),
  )({ ...call, args }, context);
};

const maven = subcommands(
  ...flywayRules((command) => `(.*:)?flyway.*:${command}(@.*)?`),
  ['... (.*:)?liquibase.*:dropAll(@.*)?', WIPES],
  ['... (.*:)?liquibase.*:update(@.*)?', WIPES, { with: /-Dliquibase\.dropFirst(=true)?( |$)/ }],
  ['... (.*:)?liquibase.*:rollback(@.*)?', UNDOES, { with: new RegExp(`-Dliquibase\\.rollbackCount=${MANY}`) }],
);

/** Gradle takes each word of a task's name cut short, as in `flyCl`. */
function flywayTask(command: string): string {
  const ends = Array.from(command, (_, index) => command.slice(1, index + 1));
  return `(.*:)?fly(w|wa|way)?${command.charAt(0).toUpperCase()}(${ends.join('|')})`;
}

const gradleTasks = firstOf(
  subcommands(...flywayRules(flywayTask), ['... (.*:)?(dropAll|\\w+DropAll)', WIPES]),
  sqlAfter(/(\be|E)xecuteSql( |$)/),
);

const gradle: Tool = (call, context) => {
  if (call.args.includes('-m') || call.args.includes('--task')) return undefined;
  const excluded = call.args.filter((_, index) => /^(-x|--exclude-task)$/.test(call.args[index - 1] ?? ''));
  return gradleTasks({ ...call, args: call.args.filter((arg) => !excluded.includes(arg)) }, context);
};

export const JAVA_MIGRATIONS: Family = {
  flyway: (call, context) => (call.args.includes('-?') ? undefined : flyway(call, context)),
  liquibase,
  'mvn mvnw mvnd': maven,
  'gradle gradlew': gradle,
};
