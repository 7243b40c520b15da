export { metricsOf } from './metrics.ts';
export { metricLines } from './text.ts';
