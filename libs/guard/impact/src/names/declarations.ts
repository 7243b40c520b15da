import type { NameTable, Part } from '@oguard/javascript';
import type { ResolvedImport } from '../imports/reach.ts';

/** A part in its file. */
export interface Declaration {
  path: string;
  part: Part;
  /** For a method. */
  owner?: Declaration;
  methods: Declaration[];
}

export interface NamedFile {
  /** Undefined if its names cannot be read. Then `loading` stands for all of it. */
  table: NameTable | undefined;
  /** Stands for loading the file. */
  loading: Declaration;
  declarations: Declaration[];
  /** Without the methods. */
  byName: Map<string, Declaration[]>;
  imports: Map<string, ResolvedImport[]>;
}
