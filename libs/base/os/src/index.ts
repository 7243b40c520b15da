export { parseJson, readJson } from './files/json.ts';
export { parseLenientJson } from './files/lenient-json.ts';
export { linesFrom, readRange } from './files/lines.ts';
export { noteRead, stampFrom, stampOf, watchReads } from './files/noted-reads.ts';
export { ancestors, findInstalled, pathFrom, pathWithin } from './files/paths.ts';
export { removeDir } from './files/remove.ts';
export { rootsHidden } from './files/root-placeholder.ts';
export { decodeText, readText } from './files/text.ts';
export { entriesIn, isReadable, namesIn, statsOf } from './files/unreadable.ts';
export { writeAtomically } from './files/write.ts';
export { loadBundled } from './installation/code-cache.ts';
export { assetsDir, buildId, guardProgram, packageDir, packageVersion, vendoredDir } from './installation/installation.ts';
export { cachePackage } from './installation/package-cache.ts';
export { enterPlugAndPlay } from './installation/plug-and-play.ts';
export {
  before,
  beforePrograms,
  beforeReads,
  beforeWrites,
  isUnder,
  realPlace,
  type ProgramStart,
} from './observer/intercept.ts';
export {
  ENTER_TEST,
  NEXT_RUN,
  ORDERS,
  requireFlag,
  SEARCHING,
  stateOf,
  type Entry,
  type Orders,
  type TransformEntry,
} from './observer/log.ts';
export { spawnWithInput } from './processes/child-streams.ts';
export { callerEnvironment, isCi, isOff, scriptEnvironment, withoutGitLocation } from './processes/environment.ts';
export { loadExeca } from './processes/execa.ts';
export { defaultMemoryMb, LARGEST_REPORT_MB, MOST_OUTPUT_MB } from './processes/limits.ts';
export { cores, mapInParallel } from './processes/parallel.ts';
export { PROCESS_TAG } from './processes/process-tag.ts';
export { isAlive, MARK, processesRunning, ProcessTree, Scales, sendSignal } from './processes/process-tree.ts';
export { printedBy, runShell, type ProcessResult } from './processes/run-shell.ts';
export { Tether } from './processes/tether.ts';
export { usesPlugAndPlay, withPackages } from './processes/yarn-exec.ts';
export { agentSandbox, backgroundEndsWithCommand } from './sandbox/codex.ts';
export { confineCommands, held, hostSandbox, isListenedOn, mayWriteTo } from './sandbox/confinement.ts';
export { canRunOffline, canStartWith, offlineWords, sandboxWords } from './sandbox/system.ts';
export { ensureStateDir, hasState, removeState } from './state/folder.ts';
export { writeLastVerdict } from './state/last-verdict-file.ts';
export { stateDirOf, workDirOf } from './state/paths.ts';
export { makeTemporaryDir, processSpace, removeAbandoned, removeTemporaryDir, removeTemporaryOf } from './temporary/folders.ts';
export { temporaryRoot } from './temporary/root.ts';
export { makeRunnerFolder, removeAllRunnerFolders, removeRunnerFolders, runnerFoldersList } from './temporary/runner-folders.ts';
export { within } from './time-limit.ts';
