import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Words } from './parts.tsx';
import { mayHavePass, send } from './pass.ts';

/** For an address with no valid key. A tab that had buttons before a restart trades its pass for the new key. */
export function Locked(): JSX.Element {
  const [isAsking, setAsking] = useState(mayHavePass);
  useEffect(() => {
    if (!isAsking) return;
    send({ action: 'renew' }).then(
      ({ key }) => (key ? location.reload() : setAsking(false)),
      () => setAsking(false),
    );
  }, []);
  return (
    <main>
      {!isAsking && (
        <div class="verdict plain">
          <h1>This link is not valid</h1>
          <p>
            <Words text="Open the whole link that `oguard ui` printed. It is new each time that starts." />
          </p>
        </div>
      )}
    </main>
  );
}
