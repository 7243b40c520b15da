// A browser may refuse storage to a file, or to everyone, and the page must work all the same.

type Kind = 'localStorage' | 'sessionStorage';

export function recall(kind: Kind, name: string): string | undefined {
  try {
    return window[kind].getItem(`oguard-${name}`) || undefined;
  } catch {
    return undefined;
  }
}

export function remember(kind: Kind, name: string, value: string | undefined): void {
  try {
    window[kind].setItem(`oguard-${name}`, value ?? '');
  } catch {
    // It then lasts until the page is loaded again.
  }
}
