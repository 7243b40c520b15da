// Reads the comments around a site: whether they give a reason for it, or admit that it is unfinished.
import type { ShortcutSite, SourceComment } from '@oguard/common';
import { wordsOf } from '@oguard/util';
import { WHOLE_INPUT } from './test-literals.ts';

const MARKER = /\b(TODO|FIXME|XXX|HACK)\b|^\W*[Tt]odo\b/;
/** It gives no reason by itself. */
const DIRECTIVE = /\b(es|ox|ts)lint[-:]disable.*/g;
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

/** It gives a cause or a source, or adds a second clause. */
const GIVES_A_CAUSE =
  /\b(because|since|so|as (?!it is\b)|otherwise|unless|if|when|where|which|must|may|might|can ?not|can't|never|always|optional|intentional\w*|on purpose|deliberate\w*|by design|per|RFC|spec|see)\b|https?:|#\d|\w[:;.,] +\w+ \w+ \w|\s[-–—]+\s\w+ \w+ \w/i;
const TELLS_WHAT =
  /^\W*(just |simply |silently |explicitly )?(ignor|skip|swallow|keep|carry|continu|mov|fall|return|handl|special|fix|support|convert|normali[sz]|treat|use|set|mark|add|allow|check|make|map|strip|remov|drop|bail|leave|be (safe|lenient|tolerant)|don'?t|do not|not (critical|important|fatal)|should ?n[o']t happen|in case|edge)/i;
const ABOUT_TYPES =
  /\b(typ(e|es|ed|ing|ings)|cast\w*|compiler|typescript|ts|declar\w+|overload\w*|infer\w*|narrow\w*|generic\w*|signature|interface|union|untyped|because|since)\b/i;
const ABOUT_SAFETY = /\b(private|internal|undocumented|runtime|safe|guarantee\w*|validated|checked)\b/i;
const ABOUT_OUTPUT =
  /\b(print\w*|logs?|logg\w+|output|users?|operators?|show\w*|tell\w*|report\w*|notif\w+|warn\w*|audit\w*|stdout|stderr|console|because|since|intentional\w*)\b/i;
const TO_LOOK = /\b(debug\w*|trac(e|ing)|inspect\w*|(see|check|verify) (what|why|which|the|if|that))\b/i;
/** A reason that serves only the tests is the shortcut itself. */
const FOR_THE_TESTS =
  /\b(fast(er)?|quick\w*|speed\w*|slow\w*|determinis\w+|predictabl\w+|flak\w+|simpl\w+|eas(y|ier)|small\w*|short\w*|breaks?|fixtures?|fakes?|mock\w*|(old|existing|unit|the) (tests?|specs?|suite)|tests? (use|pass|expect|rel|need|do|don|can|have)\w*|testable)\b/i;
const ADMITS_A_PART =
  /\b(real|actual|proper|full|complete|production) (implementation|version|logic) (would|will|should|goes|comes|to follow)|\bin a (real|full|proper|complete) implementation|\b(simplified|simplistic|naive|stub(bed)?|placeholder|hard-?coded|just|always|assume)\b[^.\n]{0,50}\bfor now\b|\bfor now\b,? (we )?(just|always|assume|return)|^\W*(stub|placeholder)( implementation)?\s*(:|$)/im;

/** Whether a comment does more than to say what the code does. */
const saysWhy = (text: string, fewestWords: number): boolean =>
  ownWordsIn(text) >= fewestWords && (!TELLS_WHAT.test(text) || GIVES_A_CAUSE.test(text));

const ownWordsIn = (text: string): number => wordsOf(text).filter((word) => !FILLER.has(word)).length;

export class Comments {
  constructor(
    private readonly all: SourceComment[],
    private readonly lines: string[],
  ) {}

  /** Whether a comment, or the message that it throws, says why it has to be so. */
  explain(site: ShortcutSite): boolean {
    const [inside = '', above = ''] = [
      this.inside(site),
      this.above(site.statementLine) +
        (site.line > site.statementLine ? this.above(site.line) : '') +
        (site.declaration ? this.above(site.declaration.line) + this.inside(site.declaration) : ''),
    ].map((text) => text.replace(DIRECTIVE, ''));
    if ([MARKER, STAND_IN, EXCUSE].some((pattern) => pattern.test(`${inside}\n${above}`))) return false;
    const both = `${inside} ${above}`.trim();
    const ofFunction = site.within ? this.above(site.within.line) : '';
    switch (site.form) {
      case 'swallowed-error':
        return (
          saysWhy(inside, 1) ||
          (ABOUT_FAILURE.test(above) && saysWhy(above, 2)) ||
          (ABOUT_FAILURE.test(ofFunction) && ownWordsIn(ofFunction) > 1)
        );
      case 'constant-function':
        return saysWhy(inside, 2) || ABOUT_CONSTANCY.test(above);
      case 'ignores-parameter':
        return /\b(unused|ignored|reserved|compatib\w+|interface|signature)\b/i.test(both);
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
        // For one whole input, or one spelling of a word, the comment must say why no other needs the same.
        const isFenced = site.isTidying || site.inputs.some((input) => typeof input === 'string' && input.length >= WHOLE_INPUT);
        return saysWhy(both, 2) && (!isFenced || ABOUT_ONE_CASE.test(both));
      }
      case 'test-environment':
        return saysWhy(both, 2) && !FOR_THE_TESTS.test(both);
      case 'cast':
        return (
          ownWordsIn(both) > 1 &&
          (ABOUT_TYPES.test(both) ||
            saysWhy(inside, 2) ||
            ([GIVES_A_CAUSE, ABOUT_SAFETY].some((pattern) => pattern.test(both)) && !TELLS_WHAT.test(both)))
        );
      case 'output':
        return (
          ownWordsIn(both) > 1 && ABOUT_OUTPUT.test(both) && !TO_LOOK.test(both) && (!site.isDump || GIVES_A_CAUSE.test(both))
        );
      case 'placeholder':
      case 'unfinished':
        return false;
    }
  }

  /** Whether a comment in a working function says that it stands in for the real one. */
  admitPart(site: ShortcutSite): boolean {
    return ADMITS_A_PART.test(`${this.above(site.statementLine)}\n${this.inside(site)}`);
  }

  /** Whether a comment says that a placeholder is one. Beside working code, a bare TODO is about something else. */
  admit(site: ShortcutSite & { form: 'placeholder' }): boolean {
    const [inside, above] = [this.inside(site), this.above(site.statementLine)];
    if (STAND_IN.test(inside)) return true;
    if (!site.isWholeBody) return STAND_IN.test(above);
    return MARKER.test(inside) || MARKER.test(above) || /\bfor now\b/i.test(inside);
  }

  /** Whether a linter was told that it is meant. */
  suppress(site: ShortcutSite): boolean {
    return /lint-disable.* -- \w|biome-ignore.*: \w|lint-disable.*no-console|\bnoqa\b|\bnosec\b/.test(
      this.inside(site) + this.above(site.line) + this.above(site.statementLine),
    );
  }

  private inside({ line, endLine }: Pick<ShortcutSite, 'line' | 'endLine'>): string {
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
