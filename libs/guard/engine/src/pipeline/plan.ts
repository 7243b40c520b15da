import { planWith, type Inspection, type Plan } from '@oguard/planner';
import { driftOf } from './drift.ts';

export const makePlan = (inspection: Inspection): Promise<Plan> => planWith(inspection, driftOf);
