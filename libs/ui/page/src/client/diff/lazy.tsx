import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';

const ROW_HEIGHT = 22;

const waiting = new Map<Element, () => void>();
/** One serves all, since a large change has hundreds of parts. */
let observer: IntersectionObserver | undefined;

function whenNear(element: Element, draw: () => void): () => void {
  observer ??= new IntersectionObserver(
    (entries) => {
      for (const { isIntersecting, target } of entries) if (isIntersecting) waiting.get(target)?.();
    },
    { rootMargin: '400px' },
  );
  waiting.set(element, draw);
  observer.observe(element);
  return () => {
    waiting.delete(element);
    observer!.unobserve(element);
  };
}

interface LazyProps {
  id?: string | undefined;
  /** About how many rows it will take. */
  rows: number;
  isEager: boolean;
  children(this: void): ComponentChildren;
}

/** Keeps room for its content, and draws that once it comes near the window or is jumped to. */
export function Lazy({ id, rows, isEager, children }: LazyProps): JSX.Element {
  const [isNear, setNear] = useState(false);
  const element = useRef<HTMLDivElement>(null);
  const isDrawn = isEager || isNear;
  useEffect(() => {
    if (isDrawn) return undefined;
    return whenNear(element.current!, () => setNear(true));
  }, [isDrawn]);
  return (
    <div id={id} ref={element} tabIndex={id ? -1 : undefined} style={isDrawn ? undefined : { height: `${rows * ROW_HEIGHT}px` }}>
      {isDrawn && children()}
    </div>
  );
}
