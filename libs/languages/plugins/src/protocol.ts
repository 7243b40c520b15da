import type { Capability, ChangeFacts, CheckReport, Discovery, RuleFinding, UnitCheck } from '@oguard/model';

export interface Declaration {
  name: string;
  capabilities: Capability[];
  rules: string[];
  hasAdapter: boolean;
}

/** For each thing that a plugin can be asked: what it is given, and what it answers. */
export interface Questions {
  describe: [object, Declaration];
  rules: [{ facts: ChangeFacts }, Record<string, RuleFinding[]>];
  discover: [{ files: string[] }, Discovery];
  run: [{ check: UnitCheck & { cwd: string }; files: string[] }, CheckReport];
}

export type Request = { entry: string; dir: string; home: string; scratch: string } & {
  [Op in keyof Questions]: { op: Op; given: Questions[Op][0] };
}[keyof Questions];

export type Reply = { answer: unknown } | { error: string };
