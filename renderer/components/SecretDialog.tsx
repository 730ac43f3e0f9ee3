import type { ReactElement, ReactNode } from 'react';
import { closeDialog } from '../state/overlays.ts';
import { Button } from './Button.tsx';
import { CopyButton } from './CopyButton.tsx';
import { Dialog } from './Dialog.tsx';
import { TextField } from './Fields.tsx';
import { Notice } from './States.tsx';

interface Props {
  title: string;
  what: string;
  secret: string;
  advice?: string;
  hint?: string;
  /** More buttons. */
  children?: ReactNode;
}

/** Shows a token, a link or a code for the only time. */
export function SecretDialog({ title, what, secret, advice = 'Copy it now.', hint, children }: Props): ReactElement {
  return (
    <Dialog title={title}>
      <Notice tone="warn">{advice} Reckoner keeps only its hash, and cannot show it again.</Notice>
      <TextField
        label={what}
        readOnly
        autoFocus
        hint={hint}
        value={secret}
        onChange={() => {}}
        onFocus={({ target }) => target.select()}
      />
      <div className="row">
        <CopyButton what={what.toLowerCase()} text={secret} />
        {children}
        <span className="grow" />
        <Button look="primary" onPress={closeDialog}>
          Done
        </Button>
      </div>
    </Dialog>
  );
}
