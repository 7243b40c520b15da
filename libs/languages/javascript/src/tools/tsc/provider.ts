import type { Command, Failure, ToolDriver, TypeComparison } from '@oguard/model';
import { parseJson } from '@oguard/os';
import { isToolConfig, shellJoin, unique } from '@oguard/util';
import { fromCwd, fromRoot } from '../arguments.ts';
import type { WarmTool } from '../descriptor.ts';
import { driverOf, type JavaScriptTool } from '../driver.ts';
import { typeErrorsIn } from './diagnostics.ts';

const SYNTAX_ERROR = /^TS1(00[2359]|01[0-2]|109|110|12[68]|13[1-6]|16[01]|43[45]):/;
const CONFIG_ERROR = /^TS(2688|2318|5\d{3}|6053|630[456]|1800[23]):/;

/** After a syntax or configuration error the compiler does not look at types. In a source file, the latter's codes are ordinary errors. */
const stopsEarly = ({ file, message }: Failure): boolean =>
  SYNTAX_ERROR.test(message) || (CONFIG_ERROR.test(message) && (file === undefined || file.endsWith('.json')));

/** Tools load their configs by their own rules, which a tsconfig that nobody runs need not match. They renew their hidden folders. */
const belongsToTool = (file: string): boolean => isToolConfig(file) || /(^|\/)\.\w[^/]*\//.test(file);

/** A config that was not written for `--noEmit` may keep build information beside the sources. */
const ownFlags = ({ inferred }: Command): string =>
  inferred ? ' --incremental --tsBuildInfoFile {scratch}/types.tsbuildinfo' : '';

export const warmTsc: WarmTool = {
  suits: ({ since }) => since !== undefined,
  line: (command) => `node {assets}/tsc-warm.mjs ${shellJoin([...command.launcher, '--', ...command.args])}${ownFlags(command)}`,
  rereadsAll: true,
};

export const tscProvider: JavaScriptTool = {
  line(command, files) {
    if (files.length > 0)
      return `node {assets}/tsc-files.mjs ${shellJoin([...files.map((file) => fromCwd(command, file)), '--', ...command.args])}`;
    return `${shellJoin([...command.launcher, ...command.args, '--pretty', 'false'])}${ownFlags(command)}`;
  },
  plainWords: (command) => [...command.launcher, ...command.args],
  read(command, { exitCode, output }) {
    const errors = typeErrorsIn(command, output);
    if (exitCode === 0 || errors.length === 0) return undefined;
    const counted = errors.filter(({ file }) => !(command.inferred && belongsToTool(file ?? '')));
    const fatal = counted.filter(stopsEarly);
    const ordered = unique([...fatal, ...counted]);
    return {
      diagnostics: ordered.flatMap(({ file, line, message }) => (file ? { file, line: line!, message } : [])),
      errors: ordered.flatMap(({ file, message }) => (file ? [] : { message })),
      incomplete: fatal.length > 0,
    };
  },
};

const driver = driverOf(tscProvider);

/** A warm checker also reports how the code compares with the baseline's. */
export const tscDriver: ToolDriver = {
  ...driver,
  read(command, units, evidence) {
    const said = parseJson(evidence.report) as Partial<TypeComparison> | undefined;
    const readings = driver.read(command, units, evidence);
    if (!said?.sameDeclarations) return readings;
    const sameDeclarations = said.sameDeclarations.map((path) => fromRoot(command, path));
    return readings.map((reading) => ({ ...reading, comparison: { sameDeclarations, wasClean: said.wasClean === true } }));
  },
};
