export { grammarOf, parseSource, registerGrammars } from './grammars.ts';
export { outlineOther } from './outline.ts';
export { PythonModules } from './python/modules.ts';
export { scanOther } from './scan.ts';
export { holdsOtherTests, withTestsOf } from './rust/inline-tests.ts';
export { outlineOtherTests } from './tests.ts';
