// A file as the parts that names lead to: its declarations, their methods, and the statements that run on import.

/** A name at the top of the file with the properties taken from it, as `z.string`. With `from`, the path starts at that module. */
export interface Use {
  from?: string;
  path: string[];
}

export interface NamedCall extends Use {
  /** A `#__PURE__` comment says that it has no side effects. */
  isPure?: true;
}

/** What running some code does, apart from giving a value. */
export interface Conduct {
  /** It writes to something that it did not make, or calls something unknown. */
  acts?: true;
  /** The named functions that it calls, which may act in turn. */
  calls: NamedCall[];
}

/** The callbacks that some code gives to one function, each as its only argument. */
export interface Callbacks {
  /** That function's name at the top of the file. */
  to: string;
  late: Use[];
  mentions: string[];
}

export interface Part {
  /** The name at the top of the file, or `ON_IMPORT`, or what `exportName` gives. */
  name: string;
  /** Set for one property of an object that is declared under that name. */
  key?: string;
  /** Set for a method, with the position of the part that holds it. */
  method?: { name: string; owner: number };
  digest: string;
  /** It is only another name for this. */
  alias?: Use;
  /** What it uses outside its functions. */
  early: Use[];
  /** What it uses inside them. */
  late: Use[];
  /** The properties that it may call or read, of whatever object. */
  mentions: string[];
  /** What these use and mention is left out above, as they may never be called. Set only in tests and their helpers. */
  callbacks?: Callbacks[];
  /** It is such a helper, and does nothing with its argument. */
  ignoresArgument?: true;
  /** It calls a method whose name it computes. */
  callsAnyMethod?: true;
  /** It imports a path that it computes. */
  loadsAnything?: true;
  /** It uses `this`, which may be any object that holds it. */
  usesThis?: true;
  /** Its value needs a global that the language lacks, or JSX. So it may load under one runner's config and throw under another's. */
  needsHost?: true;
  onImport?: Conduct;
  /** Set for a function or a class. */
  whenCalled?: Conduct;
  /** It is a function, so an edit to it shows only when it is called. */
  isFunction?: true;
  /** The class that it extends. */
  base?: Use;
  /** The first and the last place of each outermost function body. */
  bodies: [from: number, to: number][];
}

export interface NameTable {
  parts: Part[];
  /** The modules that it loads, in order. */
  loads: string[];
  /** Each import that the parts account for, as `importSite` gives it. */
  sites: string[];
  /** A digest of the comments and directives that change how all of it is compiled. */
  pragmas: string;
}

/** The name of each statement that declares nothing. */
export const ON_IMPORT = '(on import)';
/** The name under which CommonJS's `module.exports` is declared. */
export const COMMON_EXPORTS = 'exports';

/** `export * from` has the name `*`. */
export const exportName = (name: string): string => `export ${name}`;

export const importSite = (specifier: string, line: number): string => `${line} ${specifier}`;
