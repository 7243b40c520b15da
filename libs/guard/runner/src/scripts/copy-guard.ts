// NODE_OPTIONS has every Node process of a command in a copy load this first.
import { existsSync, readFileSync } from 'node:fs';
import type { COPY_ORDERS } from '@oguard/common';
import { CopyGuard } from '../copies/guard.ts';
import type { CopyOrders } from '../copies/orders.ts';

// Importing the name would load the whole model into each process.
const variable: typeof COPY_ORDERS = 'OGUARD_COPY';
const file = process.env[variable];
if (file && existsSync(file)) new CopyGuard(JSON.parse(readFileSync(file, 'utf8')) as CopyOrders, variable).install();
