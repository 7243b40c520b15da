// For the tests of libraries below `verdict`, which are handed the rules and may not import them.
export { BUILT_IN_RULES } from '../../libs/guard/verdict/src/table.ts';
