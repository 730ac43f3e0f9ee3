import type { ReactElement } from 'react';
import { COMMANDS } from '../../../shared/presentation/commands.ts';
import { Dialog } from '../../components/Dialog.tsx';
import { offeredCommands } from '../../state/commands.ts';
import { keyCapsOf, Keys } from './input.tsx';
import { offeredScreens } from './screens.tsx';

type Shortcut = [title: string, caps: string[]];

const anywhere = (): Shortcut[] =>
  offeredCommands()
    .map((name): Shortcut => [COMMANDS[name].title.replace('…', ''), keyCapsOf(name)])
    .filter(([, caps]) => caps.length > 0);
const goTo = (): Shortcut[] => offeredScreens().map(({ title, letter }): Shortcut => [title, ['G', letter]]);
const WIDGETS: Shortcut[] = [
  ['Next control', ['Tab']],
  ['Another tab or choice', ['←', '→']],
  ['Close a dialog or menu', ['Esc']],
];

function Shortcuts({ title, shortcuts }: { title: string; shortcuts: Shortcut[] }): ReactElement {
  return (
    <section className="shortcuts">
      <h3>{title}</h3>
      <dl>
        {shortcuts.map(([name, caps]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>
              <Keys caps={caps} />
            </dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

export function ShortcutSheet(): ReactElement {
  return (
    <Dialog title="Keyboard shortcuts">
      <div className="columns" style={{ gap: 32 }}>
        <Shortcuts title="Anywhere" shortcuts={[...anywhere(), ...WIDGETS]} />
        <Shortcuts title="Go to: G, then a letter" shortcuts={goTo()} />
      </div>
    </Dialog>
  );
}
