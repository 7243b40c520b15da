// Typed handles on the validators that tools/generate.mjs makes from schemas/. They are large, so each loads on first use.
import type { ContractFile, PolicyFile } from '@oguard/model';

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

export const contractValidator = async (): Promise<Validator<ContractFile>> =>
  (await import('./generated/contract-validator.ts')).validate as unknown as Validator<ContractFile>;

export const policyValidator = async (): Promise<Validator<PolicyFile>> =>
  (await import('./generated/policy-validator.ts')).validate as unknown as Validator<PolicyFile>;
