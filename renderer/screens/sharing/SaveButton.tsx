import type { LucideIcon } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { Button } from '../../components/Button.tsx';
import { PromptDialog } from '../../components/Form.tsx';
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
  const [isTyping, setTyping] = useState(false);
  async function ask(): Promise<void> {
    if (!desktop) return setTyping(true);
    const path = await desktop.chooseSavePath(fileName);
    if (path !== null) onPath(path);
  }
  return (
    <>
      <Button {...button} onPress={() => void ask().catch(toastError)}>
        {label}…
      </Button>
      {isTyping && (
        <PromptDialog
          title={label}
          label="Save"
          field={{ label: 'Path', hint: 'On the computer that runs Reckoner. A file of that name is replaced.' }}
          initial={fileName}
          onSubmit={(path) => Promise.resolve(path)}
          onDone={onPath}
          onClose={() => setTyping(false)}
        />
      )}
    </>
  );
}
