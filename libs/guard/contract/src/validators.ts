// Typed handles on the validators that tools/generate.mjs makes from schemas/.
import type { ContractFile, PolicyFile } from '@oguard/model';
import { validate as contract } from './generated/contract-validator.ts';
import { validate as policy } from './generated/policy-validator.ts';

export interface SchemaError {
  keyword: string;
  instancePath: string;
  message?: string;
  data: unknown;
  params: { additionalProperty?: string; missingProperty?: string; type?: string; allowedValues?: unknown[] };
  parentSchema: { properties?: Record<string, unknown>; description?: string };
}

export interface Validator<T> {
  (value: unknown): value is T;
  errors?: SchemaError[] | null;
}

export const validateContract = contract as unknown as Validator<ContractFile>;
export const validatePolicy = policy as unknown as Validator<PolicyFile>;
