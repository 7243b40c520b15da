import type { Capability, UnitCheck } from './extension.ts';
import type { TreeId } from './trees.ts';

/** A plugin's code, found and asked what it is. */
export interface LoadedPlugin {
  /** As the policy names it. */
  id: string;
  /** Its code in the repository, entry first. Undefined for a package. */
  files: string[] | undefined;
  /** A digest of its code. */
  stamp: string;
  /** The baseline, if its version of `files` runs because an edit waits for a person. */
  tree?: TreeId | undefined;
  capabilities: Capability[];
}

/** Where a command comes from, if an adapter gave it. */
export interface Provided {
  /** The name of the language whose adapter gave it. */
  language?: string;
  plugin?: LoadedPlugin;
  check: UnitCheck & { cwd: string };
}
