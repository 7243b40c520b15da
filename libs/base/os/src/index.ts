export { agentSandbox, backgroundEndsWithCommand } from './agent-sandbox.ts';
export {
  ancestors,
  decodeText,
  findInstalled,
  parseJson,
  pathFrom,
  pathWithin,
  readJson,
  readText,
  writeAtomically,
} from './files/files.ts';
export { writeLastVerdict } from './files/last-verdict-file.ts';
export { linesFrom, readRange } from './files/lines.ts';
export { isReadable, namesIn, statsOf } from './files/odd-files.ts';
export { noteRead, stampOf, watchReads } from './files/reads.ts';
export { removeDir } from './files/remove.ts';
export { ensureStateDir, hasState, removeState, stateDirOf, workDirOf } from './files/state-folder.ts';
export {
  makeTemporaryDir,
  processSpace,
  removeAbandoned,
  removeAllRunnerFolders,
  removeRunnerFolders,
  removeTemporaryDir,
  removeTemporaryOf,
  runnerFoldersList,
} from './files/temporary.ts';
export { loadBundled } from './installation/code-cache.ts';
export { assetsDir, buildId, guardProgram, packageDir, packageVersion, vendoredDir } from './installation/installation.ts';
export { enterPlugAndPlay } from './installation/plug-and-play.ts';
export { ORDERS, requireFlag, SEARCHING, stateOf, type Entry, type Orders, type TransformEntry } from './observer/log.ts';
export { PROCESS_TAG } from './process-tag.ts';
export { spawnWithInput } from './processes/child-streams.ts';
export { confineCommands, held, hostSandbox, isListenedOn, mayWriteTo } from './processes/confinement.ts';
export {
  callerEnvironment,
  cores,
  isCi,
  mapInParallel,
  scriptEnvironment,
  usesPlugAndPlay,
  withoutGitLocation,
  withPackages,
} from './processes/environment.ts';
export { isAlive, MARK, processesRunning, ProcessTree, sendSignal } from './processes/process-tree.ts';
export { defaultMemoryMb, MOST_OUTPUT_MB, printedBy, runShell, type ProcessResult } from './processes/run-shell.ts';
export { canRunOffline, canStartWith, offlineWords, sandboxWords } from './processes/sandbox.ts';
export { Tether } from './processes/tether.ts';
export { rootsHidden } from './processes/windows.ts';
export { within } from './time-limit.ts';
