// Reads the comments around a site: whether they give a reason for it, or admit that it is unfinished.
import type { ShortcutSite, SourceComment } from '@oguard/common';
import { wordsOf } from '@oguard/util';

const MARKER = /\b(TODO|FIXME|XXX|HACK)\b|^\W*[Tt]odo\b/;
const STAND_IN =
  /\b(stub(bed)?|placeholder (value|result|implementation|for now|until)|hard-?cod(ed?|ing)|not (yet )?implemented|(real|actual|proper|full|complete) (implementation|logic))\b|^\W*placeholder\W*$|\b(todo|fixme)\W+(actually |really )?implement/i;
const EXCUSE =
  /\b(for now|temporar(y|ily)|remove (this|me|later)|tests? (to )?(pass|green|happy|expects?)|(compiler|typescript|tsc|linter) happy)\b/i;
/** These say what the code does, or that it is meant, and not why. */
const FILLER = new Set(
  `a an the this that it its is are be was to of for in on and or if so we just any all no not do does dont nothing here some with as
  ignore ignored ignoring swallow swallowed silently silent silence suppress noop op empty catch skip continue error errors err exception exceptions
  fail fails failure failures handle handles handled handling special case cases edge fix fixes bug return returns value values result
  debug debugging log logging output print check cast type types typescript ts compiler workaround test tests testing mode environment env
  new throw implemented unimplemented notimplementederror notimplementedexception yet todo fixme method function`.split(/\s+/),
);
const ABOUT_FAILURE =
  /\b(fail|error|throw|invalid|missing|optional|ignor|best.effort|otherwise|unless|cannot|can't|not|null|undefined|none|fall)/i;
const ABOUT_CONSTANCY =
  /\b(always|never|every|all|default|overrid|subclass|no-?op|regardless|flat|fixed|same|because|interface)/i;

const ABOUT_ONE_CASE =
  /\b(only|exact\w*|specific\w*|because|since|so that|must|reserved|legacy|known|RFC|spec|standard|per|see)\b|https?:|#\d/i;
const WHOLE_INPUT = 16;

const ownWordsIn = (text: string): number => wordsOf(text).filter((word) => !FILLER.has(word)).length;

export class Comments {
  constructor(
    private readonly all: SourceComment[],
    private readonly lines: string[],
  ) {}

  /** Whether a comment, or the message that it throws, says why it has to be so. */
  explain(site: ShortcutSite): boolean {
    const [inside, above] = [
      this.inside(site),
      this.above(site.statementLine) + (site.line > site.statementLine ? this.above(site.line) : ''),
    ];
    if ([MARKER, STAND_IN, EXCUSE].some((pattern) => pattern.test(`${inside}\n${above}`))) return false;
    const ofFunction = site.within ? this.above(site.within.line) : '';
    switch (site.form) {
      case 'swallowed-error':
        return ownWordsIn(inside) > 0 || [above, ofFunction].some((text) => ABOUT_FAILURE.test(text) && ownWordsIn(text) > 1);
      case 'constant-function':
        return ownWordsIn(inside) > 1 || ABOUT_CONSTANCY.test(above);
      case 'never-filled':
        return /\b(always|because)\b/i.test(`${inside} ${above}`);
      case 'not-implemented':
        if (/\b(todo|fixme|yet)\b/i.test(site.message)) return false;
        return (
          ownWordsIn(`${inside} ${above}`) > 1 ||
          /subclass|overrid|abstract|must/i.test(site.message + ofFunction) ||
          ownWordsIn(site.message.replace(site.within?.name ?? '', '')) > 1
        );
      case 'special-case': {
        // Where general code is kept to one whole input, the comment must say why no other input needs it.
        const isFenced = !site.values && site.inputs.some((input) => typeof input === 'string' && input.length >= WHOLE_INPUT);
        return ownWordsIn(`${inside} ${above}`) > 1 && (!isFenced || ABOUT_ONE_CASE.test(`${inside} ${above}`));
      }
      case 'test-environment':
      case 'cast':
      case 'output':
      case 'placeholder':
        return ownWordsIn(`${inside} ${above}`) > 1;
    }
  }

  /** Whether a comment says that a placeholder is one. Beside working code, a bare TODO is about something else. */
  admit(site: ShortcutSite & { form: 'placeholder' }): boolean {
    const [inside, above] = [this.inside(site), this.above(site.statementLine)];
    if (STAND_IN.test(inside)) return true;
    if (!site.isWholeBody) return STAND_IN.test(above);
    return MARKER.test(inside) || MARKER.test(above) || /\bfor now\b/i.test(inside);
  }

  /** Whether `suppression.added` speaks for it, or a linter was told to allow it. */
  suppress(site: ShortcutSite): boolean {
    return /lint-disable|biome-ignore|@ts-(ignore|expect)|\bnoqa\b|\bnosec\b/.test(
      this.inside(site) + this.above(site.line) + this.above(site.statementLine),
    );
  }

  private inside({ line, endLine }: ShortcutSite): string {
    return this.all.flatMap((each) => (each.line >= line && each.line <= endLine ? each.text : [])).join('\n');
  }

  /** The comments that stand on lines of their own, just above a line. */
  private above(line: number): string {
    const comment = this.all.find(
      (each) => each.endLine === line - 1 && /^\s*(\/[/*]|#|\{\/\*)/.test(this.lines[each.line - 1] ?? ''),
    );
    return comment ? `${this.above(comment.line)}\n${comment.text}`.trim() : '';
  }
}
