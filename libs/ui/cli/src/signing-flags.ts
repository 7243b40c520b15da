// The flags of the commands that sign.
import { InvalidArgumentError } from 'commander';
import { readSigner, SIGNING_KEY, type Signer } from '@oguard/contract';
import { GuardError } from '@oguard/util';

const DAY_MS = 86_400_000;

export const inDays = (days: number): Date => new Date(Date.now() + days * DAY_MS);

export function expiry(value: string): Date {
  const days = /^(\d+)d$/i.exec(value)?.[1];
  const date = days ? inDays(Number(days)) : new Date(/^\d{4}-\d\d-\d\d/.test(value) ? value : NaN);
  if (!(date.getTime() > Date.now()))
    throw new InvalidArgumentError('It must be a date to come, as YYYY-MM-DD, or days, as 90d.');
  return date;
}

export function signerFrom(flag: string | undefined): Signer {
  const source = flag ?? process.env[SIGNING_KEY];
  if (!source) throw new GuardError('usage', 'No key to sign with was given.', `Give the key's file, or set ${SIGNING_KEY}.`);
  return readSigner(source);
}
