import type { ExecutionRecord, InputGroup, Key, RecordDetail, RecordShelf, StoppedReuse, TrackRecord } from '@oguard/model';
import type { Memos } from './memos.ts';

/** What past runs showed of each check, beside its result. */
export class Records {
  constructor(private readonly memos: Memos) {}

  /** A record holds only under the setting that it was taken in. */
  execution(checkId: string, setting: Key, shelf: RecordShelf): ExecutionRecord | undefined {
    return this.memos.get(`executed ${shelf}`, checkId, setting) as ExecutionRecord | undefined;
  }

  detail(checkId: string, shelf: RecordShelf, { key }: ExecutionRecord): RecordDetail | undefined {
    return this.memos.get(`executed ${shelf} detail`, checkId, key) as RecordDetail | undefined;
  }

  putExecution(checkId: string, setting: Key, shelf: RecordShelf, record: ExecutionRecord, detail: RecordDetail): void {
    this.memos.put(`executed ${shelf}`, checkId, setting, record);
    if (shelf !== 'subset') this.memos.put(`executed ${shelf} detail`, checkId, record.key, detail);
  }

  /** It has no stamp, so that it outlives an upgrade. */
  stoppedReuse(project: string): StoppedReuse | undefined {
    return this.memos.get('reuse stopped', project, '') as StoppedReuse | undefined;
  }

  stopReuse(stopped: StoppedReuse): void {
    this.memos.put('reuse stopped', stopped.project, '', stopped);
  }

  /** What a command's tests were last seen to use, beyond what their imports show. */
  inputGroups(commandId: string): InputGroup[] {
    return (this.memos.get('inputs', commandId, '') as InputGroup[] | undefined) ?? [];
  }

  putInputGroups(commandId: string, groups: InputGroup[]): void {
    if (groups.length > 0) this.memos.put('inputs', commandId, '', groups);
    else this.memos.putAll('inputs', [], [commandId]);
  }

  observedCommands(): string[] {
    return this.memos.names('inputs');
  }

  /** The installed files that a run read. Many results share one list. */
  packageFiles(list: string): string[] | undefined {
    return this.memos.get('package files', list, '') as string[] | undefined;
  }

  putPackageFiles(list: string, paths: string[]): void {
    this.memos.put('package files', list, '', paths);
  }

  track(checkId: string): TrackRecord {
    return (this.memos.get('track', checkId, '') as TrackRecord | undefined) ?? { runs: 0, failures: 0 };
  }

  noteRun(checkId: string, failed: boolean, durationMs: number | undefined): void {
    const known = this.track(checkId);
    const record = {
      runs: known.runs + 1,
      failures: known.failures + Number(failed),
      durationMs: durationMs ?? known.durationMs,
    };
    this.memos.put('track', checkId, '', record satisfies TrackRecord);
  }
}
