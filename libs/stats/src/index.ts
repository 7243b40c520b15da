export { metricsOf, type Metrics } from './metrics.ts';
export { metricLines } from './text.ts';
