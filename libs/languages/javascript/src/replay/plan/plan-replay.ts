// Chooses the functions through which two versions are compared, and has their calls recorded.
import type { Address, Callable, ChangedFunction, Replay, ReplaySubject } from '@oguard/model';
import { getOrInsert, unique } from '@oguard/util';
import { applyWraps, type Wrap } from '../../breaks/wraps.ts';
import { child, children, dottedName, walk, type Node } from '../../syntax/parse.ts';
import { isClass, namesIn, type Declared } from './declarations.ts';
import { hintsFrom } from './hints.ts';
import { isConstructor, markOf, recordersOf } from './recorders.ts';
import { Versions, type FileVersions, type Sources } from './versions.ts';

export interface ReplayPlan extends Pick<Replay, 'callables' | 'subjects' | 'reshaped' | 'marked' | 'unmarked'> {
  changed: ChangedFunction[];
  /** By path: the text to add to it. */
  recorders: Map<string, Wrap[]>;
}

const MOST_FILES = 60;
const MOST_SUBJECTS = 40;
const MOST_CALLABLES = 60;

/** A refactor owes only what the old version offered. Of an `edit`, a new parameter or option is a difference too. */
type Purpose = 'refactor' | 'edit';

export const planReplay = (sources: Sources, files: FileVersions[], purpose: Purpose): ReplayPlan =>
  new Planner(sources, files, purpose).plan();

function addressOf(declared: Declared): Address {
  const { path, exported, local } = declared.owner ?? declared;
  return { path, ...(exported ? { exported } : { local }), member: declared.key };
}

/** A function, a class, or a function that is a member of an object. A decorator may need its class as it is. */
const canBeCalled = ({ callable, kind }: Declared): boolean =>
  child(callable, 'body') !== undefined && kind === undefined && children(callable, 'decorators').length === 0;

const parametersOf = ({ callable }: Declared): Node[] => children(callable, 'params');
const parameterNames = (declared: Declared): string[] =>
  parametersOf(declared).map((each) => dottedName(child(each, 'left') ?? each));

const isDirect = ({ own, passedOn }: ReplaySubject): boolean => own.length > 0 && !passedOn;

class Planner {
  private readonly versions: Versions;
  private readonly ids = new Map<Declared, number>();
  private readonly subjects: ReplaySubject[] = [];

  constructor(
    private readonly sources: Sources,
    private readonly files: FileVersions[],
    private readonly purpose: Purpose,
  ) {
    this.versions = new Versions(sources, files);
  }

  plan(): ReplayPlan {
    const { changed } = this.versions;
    const paths = new Set(this.files.map(({ path }) => path));
    for (const path of paths) {
      const needsImporters = this.chooseIn(path) || this.versions.now(path).passedOn.length > 0;
      for (const importer of needsImporters ? this.sources.importersOf(path) : [])
        if (paths.size < MOST_FILES) paths.add(importer);
    }
    for (const path of unique([...this.ids.keys()].map((each) => each.path))) this.recordClassesNear(path);

    const recorders = new Map<string, Wrap[]>();
    const callables = [...this.ids].map(([declared, id]): Callable => {
      const members = this.membersOf(declared);
      getOrInsert(recorders, declared.path, () => []).push(
        ...recordersOf(id, declared, members, this.versions.now(declared.path).text),
      );
      const { name, callable } = declared;
      return { name, isClass: isConstructor(declared, members), address: addressOf(declared), end: callable!.end };
    });
    return {
      changed: changed.map(({ path, name, line, lastLine }) => ({ path, name, line, lastLine })),
      callables,
      // A function that is compared as itself needs no comparing through its callers.
      subjects: this.subjects.toSorted((a, b) => Number(!isDirect(a)) - Number(!isDirect(b))),
      ...this.marks(),
      reshaped: unique(changed.map((each) => (each.owner ?? each).name)),
      recorders,
    };
  }

  private marks(): Pick<Replay, 'marked' | 'unmarked'> {
    const marks = new Map<string, Wrap[]>();
    const unmarked: number[] = [];
    for (const [index, { path, callable }] of this.versions.changed.entries()) {
      if (isClass(callable) || !child(callable, 'body')) unmarked.push(index);
      else getOrInsert(marks, path, () => []).push(markOf(index, callable!));
    }
    const texts = [...marks].map(([path, wraps]) => [path, applyWraps(this.versions.now(path).text, wraps)] as const);
    return { marked: Object.fromEntries(texts), unmarked };
  }

  /** True if the file exports something changed that only its importers can show. */
  private chooseIn(path: string): boolean {
    const { changed } = this.versions;
    let needsImporters = false;
    for (const declared of this.versions.now(path).declared.filter(({ kind }) => kind === undefined)) {
      const used = this.versions.usedBy(declared);
      // An object stands for its functions only if its other fields changed.
      const isHolder = !declared.callable && this.membersOf(declared).length > 0 && !changed.includes(declared);
      if (isHolder || !used.some((each) => changed.includes(each))) continue;
      const subject = canBeCalled(declared) && this.subjects.length < MOST_SUBJECTS && this.subjectFor(declared, used);
      if (subject) this.subjects.push(subject);
      else needsImporters ||= addressOf(declared).exported !== undefined;
    }
    return needsImporters;
  }

  private subjectFor(declared: Declared, used: Declared[]): ReplaySubject | undefined {
    const { changed } = this.versions;
    const isHelper = addressOf(declared).exported === undefined;
    const known = isHelper ? this.versions.before(declared.path).named(declared.name) : this.sameExport(declared);
    const old = known ?? (isHelper ? undefined : this.renamedFrom(declared));
    if (!old || isClass(old.callable) !== isClass(declared.callable)) return undefined;

    const [names, oldNames] = [parameterNames(declared), parameterNames(old)];
    const isReordered = names.some((name, index) => name !== '' && oldNames.includes(name) && oldNames[index] !== name);
    const callers = changed.filter((each) => (each.owner ?? each) !== (declared.owner ?? declared));
    const hasChangedCaller = callers.some((each) => this.versions.directlyUsedBy(each).includes(declared));
    // Work may have moved between a helper and its callers, and then only the callers can be compared.
    if (isReordered || (isHelper && (hasChangedCaller || !changed.includes(declared)))) return undefined;

    const unchanged = used.filter(({ path }) => !this.versions.olds.has(path));
    const before = unique([...this.versions.usedBefore(old), ...unchanged]).flatMap(({ nodes }) => nodes);
    const now = used.flatMap(({ nodes }) => nodes);
    const takesAny =
      this.purpose === 'edit' || namesIn(old.nodes).names.has('arguments') || parametersOf(old).at(-1)?.type === 'RestElement';
    const own = changed.filter((each) => each === declared || (each.owner === declared && each.kind));
    return {
      callable: this.idOf(declared),
      before: addressOf(old),
      reaches: used.flatMap((each) => (changed.includes(each) ? changed.indexOf(each) : [])),
      own: own.map((each) => changed.indexOf(each)),
      methods: own.flatMap(({ kind, key }) => (kind ? key! : [])),
      hints: hintsFrom(before, now, this.purpose === 'edit' ? [...before, ...now] : before),
      mostArguments: old.callable && !takesAny && names.length > oldNames.length ? oldNames.length : undefined,
      mayHaveNewContract: isHelper || !known || hasChangedCaller || names.join() !== oldNames.join(),
      passedOn: isHelper ? this.passedOnTo(declared) : undefined,
    };
  }

  /** The old version's export of the same name, in this file or in one that no longer has it. */
  private sameExport(declared: Declared): Declared | undefined {
    const { exported, member } = addressOf(declared);
    const isSame = (each: Declared): boolean => addressOf(each).exported === exported && each.key === member && !each.kind;
    const isMoved = (each: Declared): boolean => each.name === declared.name && addressOf(each).exported !== undefined;
    const { declared: own } = this.versions.before(declared.path);
    const lost = [...this.versions.olds].flatMap(([path, outline]) =>
      this.versions.now(path).named(declared.name) ? [] : outline.declared.filter(isMoved),
    );
    return own.find(isSame) ?? own.find(isMoved) ?? (lost.length === 1 ? lost[0] : undefined);
  }

  /** The only exported function that the file has lost, if it has the same parameters. */
  private renamedFrom(declared: Declared): Declared | undefined {
    const isKept = ({ name }: Declared): boolean => this.files.some(({ path }) => this.versions.now(path).named(name));
    const lost = this.versions.before(declared.path).declared.filter((each) => each.exported && each.callable && !isKept(each));
    return lost.length === 1 && parameterNames(lost[0]!).join() === parameterNames(declared).join() ? lost[0] : undefined;
  }

  /** The helper's parameters that can get whatever a caller gets, since the caller neither tests nor changes the value. */
  private passedOnTo(helper: Declared): number[] {
    const found: number[] = [];
    for (const caller of this.versions.now(helper.path).declared.filter((each) => addressOf(each).exported && each.callable)) {
      const [calls, guards]: [Node[], unknown[]] = [[], []];
      walk(caller.callable, (node) => {
        if (node.type === 'CallExpression' && dottedName(child(node, 'callee')) === helper.name) calls.push(node);
        guards.push(node.test, node.discriminant, /^(Logical|Assignment)Expression$/.test(node.type) && node.left);
      });
      const [own, guarded] = [namesIn(parametersOf(caller)).names, namesIn(guards).names];
      const isPassedOn = (given: Node): boolean => {
        const [root = ''] = /^[\w$.]+$/.test(dottedName(given)) && given.type !== 'Literal' ? dottedName(given).split('.') : [];
        return own.has(root) && !guarded.has(root);
      };
      found.push(
        ...calls.flatMap((call) => children(call, 'arguments').flatMap((given, index) => (isPassedOn(given) ? index : []))),
      );
    }
    return unique(found);
  }

  /** An argument that is an instance of one of these can be made again, by the calls that made it. */
  private recordClassesNear(path: string): void {
    const imported = [...this.versions.now(path).imports.values()].flatMap(({ specifier }) =>
      this.sources.leadsTo(path, specifier),
    );
    for (const each of unique([path, ...imported]).flatMap((near) => this.versions.now(near).declared)) {
      const isKept = this.versions.before(each.path).named(each.name)?.exported === each.exported;
      if (each.exported && isKept && isClass(each.callable) && canBeCalled(each) && this.ids.size < MOST_CALLABLES)
        this.idOf(each);
    }
  }

  private membersOf(declared: Declared): Declared[] {
    return this.versions.now(declared.path).membersOf(declared);
  }

  private idOf(declared: Declared): number {
    return getOrInsert(this.ids, declared, () => this.ids.size);
  }
}
