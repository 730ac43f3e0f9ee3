import type { LucideIcon } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { Button } from '../../components/Button.tsx';
import { Dialog } from '../../components/Dialog.tsx';
import { TextField } from '../../components/Fields.tsx';
import { desktop } from '../../state/host.ts';
import { toastError } from '../../state/toasts.ts';

interface Props {
  label: string;
  icon: LucideIcon;
  look?: 'primary';
  isDisabled: boolean;
  /** The name to suggest. */
  fileName: string;
  onPath: (path: string) => void;
}

/** Asks where to write a file: in the native dialog, or in a browser by its path. */
export function SaveButton({ label, fileName, onPath, ...button }: Props): ReactElement {
  const [typed, setTyped] = useState<string>();
  async function ask(): Promise<void> {
    if (!desktop) return setTyped(fileName);
    const path = await desktop.chooseSavePath(fileName);
    if (path !== null) onPath(path);
  }
  function submit(path: string): void {
    setTyped(undefined);
    onPath(path);
  }
  return (
    <>
      <Button {...button} onPress={() => void ask().catch(toastError)}>
        {label}…
      </Button>
      {typed !== undefined && (
        <Dialog
          title={label}
          onClose={() => setTyped(undefined)}
          submit={{ label: 'Save', isDisabled: typed.trim() === '', onSubmit: () => submit(typed.trim()) }}
        >
          <TextField
            label="Path"
            autoFocus
            hint="On the computer that runs Reckoner. A file of that name is replaced."
            value={typed}
            onChange={setTyped}
          />
        </Dialog>
      )}
    </>
  );
}
