// The pieces that every section is made of. Foreign text only ever becomes a text node.
import { codePointName, INVISIBLE } from '@oguard/util';
import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';

export type Tone = 'good' | 'bad' | 'warn' | 'ask' | 'plain';

const TONES: Record<string, Tone> = {
  ...Object.fromEntries(['pass', 'passed', 'proven', 'clear', 'cleared', 'approved', 'finished'].map((word) => [word, 'good'])),
  ...Object.fromEntries(['block', 'blocked', 'failed', 'violated', 'rejected'].map((word) => [word, 'bad'])),
  ...Object.fromEntries(
    ['warn', 'unknown', 'flaky', 'pending', 'conditional', 'stale', 'deferred', 'abandoned'].map((word) => [word, 'warn']),
  ),
};

export const toneOf = (word: string): Tone => TONES[word] ?? 'plain';

export const Badge = ({ word, tone = toneOf(word) }: { word: string; tone?: Tone }): JSX.Element => (
  <span class={`badge ${tone}`}>{word.replace('_', ' ')}</span>
);

interface SectionProps {
  id: string;
  title: string;
  note?: ComponentChildren;
  children: ComponentChildren;
}

export const Section = ({ id, title, note, children }: SectionProps): JSX.Element => (
  <section id={id} aria-labelledby={`${id}-title`} tabIndex={-1}>
    <div class="heading">
      <h2 id={`${id}-title`}>{title}</h2>
      {note && <p class="quiet">{note}</p>}
    </div>
    {children}
  </section>
);

/** The guard's own sentences mark commands with backticks. */
export const Words = ({ text }: { text: string }): JSX.Element => (
  <>{text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 === 1 ? <code>{part}</code> : part))}</>
);

export const Empty = ({ text, command }: { text: string; command?: string }): JSX.Element => (
  <div class="empty">
    <p>
      <Words text={text} />
    </p>
    {command && <Command line={command} />}
  </div>
);

export function Command({ line }: { line: string }): JSX.Element {
  const [label, setLabel] = useState('Copy');
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(line);
      setLabel('Copied');
    } catch {
      setLabel('Select it');
    }
  };
  return (
    <div class="command">
      <code>{line}</code>
      <button type="button" onClick={() => void copy()} onBlur={() => setLabel('Copy')}>
        {label}
      </button>
    </div>
  );
}

const WHEN = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit' });

export const When = ({ at }: { at: number }): JSX.Element => <time dateTime={new Date(at).toISOString()}>{WHEN.format(at)}</time>;

interface SomeProps<T> {
  items: T[];
  first: number;
  class?: string;
  children(this: void, item: T, index: number): JSX.Element;
}

/** A list that draws only its first rows until more are asked for. */
export function Some<T>({ items, first, class: name = 'rows', children }: SomeProps<T>): JSX.Element {
  const [most, setMost] = useState(first);
  const rest = items.length - most;
  const step = Math.min(rest, 5 * first);
  return (
    <>
      <ul class={name}>{items.slice(0, most).map(children)}</ul>
      {items.length > first && (
        <button type="button" class="more" onClick={() => setMost(rest > 0 ? most + step : first)}>
          {rest > 0 ? `Show ${step} more${rest > step ? ` of ${rest}` : ''}` : 'Show fewer'}
        </button>
      )}
    </>
  );
}

interface FoldProps {
  summary: ComponentChildren;
  open?: boolean;
  children(this: void): ComponentChildren;
}

/** Its content is drawn only while it is open. */
export function Fold({ summary, open = false, children }: FoldProps): JSX.Element {
  const [isOpen, setOpen] = useState(open);
  return (
    <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{summary}</summary>
      {isOpen && <div class="folded">{children()}</div>}
    </details>
  );
}

export const Facts = ({ rows }: { rows: [string, ComponentChildren][] }): JSX.Element => (
  <dl class="facts">
    {rows
      .filter(([, value]) => value)
      .map(([name, value]) => (
        <div>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
  </dl>
);

const FIRST_CODES = 12;

export function Codes({ words }: { words: string[] }): JSX.Element {
  const [isWhole, setWhole] = useState(false);
  return (
    <>
      {(isWhole ? words : words.slice(0, FIRST_CODES)).map((word) => (
        <>
          <code class="chip">{word}</code>{' '}
        </>
      ))}
      {words.length > FIRST_CODES && (
        <button type="button" class="small" onClick={() => setWhole(!isWhole)}>
          {isWhole ? 'Show fewer' : `Show ${words.length - FIRST_CODES} more`}
        </button>
      )}
    </>
  );
}

/** Code or a path, with each character that would not be seen spelled out. */
export const Exactly = ({ text }: { text: string }): JSX.Element => (
  <>
    {(/^[\t -~]*$/.test(text) ? [text] : text.split(INVISIBLE)).map((part, index) =>
      index % 2 === 1 ? (
        <span class="unseen" title="An invisible character">
          {codePointName(part)}
        </span>
      ) : (
        part
      ),
    )}
  </>
);

/** A section that is mostly of no interest, and takes one line until it is opened. */
export function FoldedSection({
  id,
  title,
  note,
  children,
}: Omit<SectionProps, 'children'> & Pick<FoldProps, 'children'>): JSX.Element {
  const summary = (
    <>
      <h2 id={`${id}-title`}>{title}</h2>
      <span class="quiet">{note}</span>
    </>
  );
  return (
    <section id={id} aria-labelledby={`${id}-title`} tabIndex={-1}>
      <Fold summary={summary}>{children}</Fold>
    </section>
  );
}
