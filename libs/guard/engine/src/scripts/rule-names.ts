// For the SDK's test kit, which loads this by path: its library comes before the one that defines the rules.
export { refuseBuiltInNames } from '../inspection/rule-names.ts';
