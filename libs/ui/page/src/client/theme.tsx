import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { recall, remember } from './storage.ts';

export function ThemeChoice(): JSX.Element {
  const [theme, setTheme] = useState(recall('localStorage', 'theme') ?? 'system');
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
    remember('localStorage', 'theme', theme);
  }, [theme]);
  return (
    <select aria-label="Theme" value={theme} onChange={(event) => setTheme(event.currentTarget.value)}>
      <option value="system">System theme</option>
      <option value="light">Light</option>
      <option value="dark">Dark</option>
    </select>
  );
}
