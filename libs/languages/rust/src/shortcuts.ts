import type { ShortcutSigns } from '@oguard/common';

export const rustShortcuts: ShortcutSigns = {
  functions: ['function_item'],
  branches: ['if_expression'],
  handlers: [],
  calls: ['macro_invocation'],
  notImplemented: /^(?:todo|unimplemented|panic(?=!\("(?:TODO|[Nn]ot (?:yet )?implemented)))!(.*)/,
  output: /^(dbg!|println!|eprintln!\("(\[?DEBUG|[^"]*:#?\?\}))/,
  testEnvironment: /\bcfg!\((not\()?test\)/,
  idle: /^let _ = \w+;$/,
  constantWords: /\b(true|false|None|Some|Ok|vec!|(String|Vec)::(new|from)|Default::default)|\.(to_string|to_owned|into)\b/g,
};
