import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';

const ROW_HEIGHT = 20;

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
    const observer = new IntersectionObserver((entries) => entries.some((each) => each.isIntersecting) && setNear(true), {
      rootMargin: '800px',
    });
    observer.observe(element.current!);
    return () => observer.disconnect();
  }, [isDrawn]);
  return (
    <div id={id} ref={element} tabIndex={id ? -1 : undefined} style={isDrawn ? undefined : { height: `${rows * ROW_HEIGHT}px` }}>
      {isDrawn && children()}
    </div>
  );
}
