import { within } from '@oguard/os';
import {
  forEachChild,
  type AndOr,
  type Assignment,
  type Case,
  type Command,
  type For,
  type If,
  type Pipeline,
  type Redirection,
  type Statement,
  type SyntaxNode,
} from 'unbash';
import { embeddedIn } from '../launch/embedded.ts';
import { launchedInside } from '../launch/remote.ts';
import { unwrapped } from '../launch/wrappers.ts';
import { TooComplex, type Call, type Launch, type Observer } from './call.ts';
import { from, hasHole, replaceHoles, type Holes } from './holes.ts';
import { outputOf } from './output.ts';
import { parseLeniently } from './parse.ts';
import { matcher } from './patterns.ts';
import { applyBuiltin, fork, merge, variableOf, type Shell } from './shell.ts';
import { fieldsOf, joinParts, textOf, type Scope } from './words.ts';

const MOST_STEPS = 100_000;
const TIME_LIMIT_MS = 8000;
const DEEPEST = 40;
const MOST_ROUNDS = 8;

/** A hook reads one command several times, and has the time to give up on it once. */
let tooSlow: string | undefined;

/** Where a node stands in the command. */
interface Frame {
  shell: Shell;
  stdin: string | undefined;
  hidden: boolean;
  background: boolean;
  looping: boolean;
  inFile: boolean;
  /** The functions and launches that lead here. */
  trail: string[];
}

/** Tells the observer of each command in the order the shell would run them, taking every branch. */
export function walk(text: string, cwd: string, home: string, holes: Holes, observer: Observer): void {
  const variables = new Map(Object.entries({ HOME: [home], TMPDIR: [holes.add('$TMPDIR', () => ['/tmp'])] }));
  const blank = { folders: [], parameters: undefined, errexit: false, pipefail: false, elsewhere: undefined };
  const shell: Shell = { ...blank, cwd, variables, functions: new Map() };
  const frame = { shell, stdin: undefined, hidden: false, background: false, looping: false, inFile: false, trail: [] };
  const run = (): string => new Walker(holes, observer).node(parseLeniently(replaceHoles(text, '\ufffd')), frame);
  // One slow pattern could outlast the host's patience, and a hook that times out lets the command run.
  if (text !== tooSlow && within(TIME_LIMIT_MS, run)) return;
  tooSlow = text;
  throw new TooComplex();
}

const apart = (frame: Frame): Frame => ({ ...frame, shell: fork(frame.shell) });

const hide = (frame: Frame, hidden = true): Frame => ({ ...frame, hidden: frame.hidden || hidden });

/** Whether the node ends in failure, as `exit 1` does after `||`. */
function bailsOut(node: SyntaxNode | undefined): boolean {
  if (node?.type === 'BraceGroup') return bailsOut(node.body.commands.at(-1)?.command);
  return node?.type === 'Command' && /^(exit|return|false)$/.test(node.name?.value ?? '') && node.args[0]?.text !== '0';
}

/** Each method returns what its node prints. */
class Walker {
  readonly #holes: Holes;
  readonly #observer: Observer;
  #steps: number = 0;

  constructor(holes: Holes, observer: Observer) {
    this.#holes = holes;
    this.#observer = observer;
  }

  node(node: SyntaxNode, frame: Frame): string {
    if (++this.#steps > MOST_STEPS) throw new TooComplex();
    switch (node.type) {
      case 'Script':
      case 'CompoundList':
        return this.#list(node.commands, frame);
      case 'AndOr':
        return this.#andOr(node, frame);
      case 'Pipeline':
        return this.#pipeline(node, frame);
      case 'Command':
        return this.#command(node, frame);
      case 'Redirected':
        return this.#redirected(node.redirects, ['{'], frame, (inner) => this.node(node.command, inner));
      case 'Subshell':
        return this.node(node.body, apart(frame));
      case 'Function':
        frame.shell.functions.set(node.name.value, node);
        return '';
      case 'If':
        return this.#if(node, frame);
      case 'For':
        return this.#for(node, frame);
      case 'While':
        this.node(node.clause, hide(frame));
        return this.node(node.body, hide(frame, !frame.shell.errexit));
      case 'Case':
        return this.#case(node, frame);
      case 'Word':
        textOf(node, this.#scope(frame));
        return '';
      default: {
        let printed = '';
        forEachChild(node, (child) => {
          printed += this.node(child, frame);
        });
        return printed;
      }
    }
  }

  #list(statements: readonly Statement[], frame: Frame): string {
    const { shell } = frame;
    const printed = statements.map(({ command, background }, index) => {
      if (background) return this.node(command, { ...hide(apart(frame)), background });
      const { cwd } = shell;
      const last = index === statements.length - 1;
      const guarded = command.type === 'AndOr' && bailsOut(command.commands.at(-1));
      const text = this.node(command, hide(frame, !last && !shell.errexit && !guarded));
      if (shell.cwd !== cwd && !last && !shell.errexit && !guarded)
        shell.cwd = this.#observer.entered?.(cwd, shell.cwd) ?? shell.cwd;
      return text;
    });
    return printed.join('');
  }

  #andOr({ commands, operators }: AndOr, frame: Frame): string {
    const lastRescue = operators.findLastIndex((operator, at) => operator === '||' && !bailsOut(commands[at + 1]));
    return commands.map((command, index) => this.node(command, hide(frame, index <= lastRescue))).join('');
  }

  #pipeline({ commands, prefixes }: Pipeline, frame: Frame): string {
    const negated = prefixes.some(({ type }) => type === 'Negation');
    let { stdin } = frame;
    for (const [index, command] of commands.entries()) {
      const own = { ...(commands.length > 1 ? apart(frame) : frame), stdin };
      stdin = this.node(command, hide(own, negated || (index < commands.length - 1 && !frame.shell.pipefail)));
    }
    return stdin ?? '';
  }

  #if(node: If, frame: Frame): string {
    for (const { clause } of [node, ...node.elif]) this.node(clause, hide(frame));
    return this.#either([node.then, ...node.elif.map(({ then }) => then), node.else], frame);
  }

  /** A script file often picks its job by its first argument, and then only that branch runs. */
  #case({ word, items }: Case, frame: Frame): string {
    const scope = this.#scope(frame);
    const value = textOf(word, scope);
    const isDecided = frame.inFile && !hasHole(value) && items.every(({ terminator }) => (terminator ?? ';;') === ';;');
    const patterns = items.map(({ pattern }) => pattern.map((each) => replaceHoles(textOf(each, scope), '*')));
    const taken = isDecided ? items.filter((_, at) => patterns[at]!.some((each) => matcher(each).test(value))) : items;
    return this.#either(
      taken.map(({ body }) => body),
      frame,
    );
  }

  #either(bodies: (SyntaxNode | undefined)[], frame: Frame): string {
    const frames = bodies.map(() => apart(frame));
    const printed = bodies.map((body, index) => (body ? this.node(body, frames[index]!) : ''));
    if (frames.length > 0)
      merge(
        frame.shell,
        frames.map(({ shell }) => shell),
        this.#holes,
      );
    return printed.join('');
  }

  #for({ name, wordlist, body }: For, frame: Frame): string {
    const scope = this.#scope(frame);
    const items = wordlist?.flatMap((word) => fieldsOf(word, scope)) ?? scope.variable('@') ?? [this.#holes.add('$@')];
    // Long and nested loops are walked once, with the variable standing for every item.
    const rounds = frame.looping || items.length > MOST_ROUNDS ? [this.#holes.add(`$${name.value}`, () => items)] : items;
    const printed = rounds.map((item) => {
      frame.shell.variables.set(name.value, [item]);
      return this.node(body, { ...hide(frame, !frame.shell.errexit), looping: true });
    });
    return printed.join('');
  }

  #command(node: Command, frame: Frame): string {
    const scope = this.#scope(frame);
    const words = [...(node.name ? [node.name] : []), ...node.args].flatMap((word) =>
      word.type === 'Word' ? fieldsOf(word, scope) : [this.#assign(word, frame)],
    );
    const assignments = node.prefix.filter((part) => part.type === 'Assignment');
    const own = node.name && assignments.length > 0 ? apart(frame) : frame;
    for (const assignment of assignments) this.#assign(assignment, own);
    return this.#redirected(node.redirects, words, own, (inner) => (words.length > 0 ? this.#run(words, inner) : ''));
  }

  #assign({ name, value, append }: Assignment, frame: Frame): string {
    const scope = this.#scope(frame);
    const before = (append && scope.variable(name)) || [];
    const values =
      value.type === 'Word'
        ? [before.join(' ') + textOf(value, scope)]
        : [...before, ...value.elements.flatMap((word) => fieldsOf(word, scope))];
    frame.shell.variables.set(name, values);
    return `${name}=${values.join(' ')}`;
  }

  #redirected(redirects: readonly Redirection[], words: string[], frame: Frame, run: (frame: Frame) => string): string {
    const scope = this.#scope(frame);
    const writes: { target: string; append: boolean; stdout: boolean }[] = [];
    let { stdin } = frame;
    for (const redirect of redirects) {
      if (redirect.type === 'HereDoc') {
        const { parts, text } = redirect.body;
        stdin = parts && !redirect.delimiter?.quoted ? joinParts(parts, scope) : text;
        continue;
      }
      const { operator, descriptor } = redirect;
      const target = redirect.target ? textOf(redirect.target, scope) : '';
      const stdout = descriptor?.type !== 'FileDescriptor' || descriptor.value === 1;
      if (operator === '<<<') stdin = target;
      else if (operator === '<') stdin = this.#printed(this.#call(['cat', target], frame));
      else if (!operator.startsWith('<') && !/^(\d*|-|\/dev\/(null|std\w+|tty|fd\/\d+))$/.test(target))
        writes.push({ target, append: operator.endsWith('>>'), stdout });
    }
    const call = this.#call(words, frame);
    const text = run({ ...frame, stdin });
    for (const { target, append, stdout } of writes)
      this.#observer.write?.({ target, append, text: stdout ? text : this.#holes.add('errors'), call });
    return writes.some(({ stdout }) => stdout) ? '' : text;
  }

  #run(words: string[], frame: Frame): string {
    if (frame.trail.length > DEEPEST) throw new TooComplex();
    const call = this.#call(words, frame);
    const definition = frame.shell.functions.get(call.path);
    if (definition && !frame.trail.includes(call.path)) {
      const { parameters } = frame.shell;
      frame.shell.parameters = words;
      const printed = this.node(definition.body, { ...frame, background: false, trail: [...frame.trail, call.path] });
      frame.shell.parameters = parameters;
      return printed;
    }
    if (definition && frame.background && words.length === 1) this.#observer.forkBomb?.();

    const launches = this.#observer.launched?.(call) ?? unwrapped(call, this.#holes);
    if (launches) return launches.map((launch) => this.#launch(launch, frame)).join('');
    this.#observer.call(call);
    applyBuiltin(call, frame.shell, this.#holes);
    for (const launch of embeddedIn(call)) this.#launch(launch, frame);
    const inside = launchedInside(call, this.#holes);
    return inside ? this.#launch(inside, frame) : this.#printed(call);
  }

  #launch(launch: Launch, frame: Frame): string {
    if (launch.key && frame.trail.includes(launch.key)) return '';
    const shell = launch.sameShell ? frame.shell : { ...fork(frame.shell), errexit: false, pipefail: false };
    if (launch.cwd !== undefined) shell.cwd = from(shell.cwd, launch.cwd);
    shell.elsewhere = launch.elsewhere ?? shell.elsewhere;
    for (const [name, value] of launch.variables ?? []) shell.variables.set(name, [value]);
    const inner = { ...hide(frame, launch.detached ?? false), shell, trail: [...frame.trail, launch.key ?? ''] };
    if (launch.file !== undefined) inner.inFile = !launch.file.endsWith('/package.json');
    if ('words' in launch) return launch.words.length > 0 ? this.#run(launch.words, inner) : '';
    if (!launch.sameShell) shell.parameters = launch.parameters;
    shell.errexit ||= launch.settings?.includes('errexit') ?? false;
    shell.pipefail ||= launch.settings?.includes('pipefail') ?? false;
    // A script that came from standard input has used it up.
    const stdin = frame.stdin && launch.script.endsWith(frame.stdin) ? undefined : frame.stdin;
    return this.node(parseLeniently(launch.script), { ...inner, stdin });
  }

  #call([path = '', ...args]: string[], { shell, stdin, hidden, inFile }: Frame): Call {
    const { cwd, variables, elsewhere } = shell;
    return {
      program: path.slice(path.lastIndexOf('/') + 1),
      path,
      args,
      cwd,
      stdin,
      variables,
      elsewhere,
      statusHidden: hidden,
      inFile,
    };
  }

  #printed(call: Call): string {
    return outputOf(call, this.#holes) ?? this.#observer.printed?.(call) ?? this.#holes.add(`$(${call.program})`);
  }

  #scope(frame: Frame): Scope {
    return {
      holes: this.#holes,
      variable: (name) => variableOf(frame.shell, name),
      substitute: (script) => this.node(script, hide(apart(frame))),
    };
  }
}
