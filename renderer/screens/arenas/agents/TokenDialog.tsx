import { type ReactElement, useState } from 'react';
import { Button } from '../../../components/Button.tsx';
import { Dialog } from '../../../components/Dialog.tsx';
import { TextField } from '../../../components/Fields.tsx';
import { FormDialog, PromptDialog } from '../../../components/Form.tsx';
import { Notice } from '../../../components/States.tsx';
import { client } from '../../../state/api.ts';
import { CopyToken } from './CopyToken.tsx';

/** Adds an agent, or gives the one named a new token, and then shows that token for the only time. */
export function TokenDialog({ agent, onClose }: { agent?: string; onClose: () => void }): ReactElement {
  const [issued, setIssued] = useState<{ name: string; token: string }>();
  if (issued) {
    return (
      <Dialog title={`The token of ${issued.name}`} onClose={onClose}>
        <Notice tone="warn">Copy it now. Reckoner keeps only its hash, and cannot show it again.</Notice>
        <TextField
          label="Token"
          readOnly
          autoFocus
          hint="Send it as “Authorization: Bearer …”."
          value={issued.token}
          onChange={() => {}}
          onFocus={({ target }) => target.select()}
        />
        <div className="row">
          <CopyToken token={issued.token} />
          <span className="grow" />
          <Button look="primary" onPress={onClose}>
            Done
          </Button>
        </div>
      </Dialog>
    );
  }
  const shared = { label: 'Make token', staysOpen: true, onDone: setIssued, onClose };
  return agent ? (
    <FormDialog {...shared} title={`A new token for ${agent}`} onSubmit={() => client.agents.reissue({ name: agent })}>
      <p>Its present token stops working at once. Its track record goes on.</p>
    </FormDialog>
  ) : (
    <PromptDialog
      {...shared}
      title="Add an agent"
      field={{ label: 'Name', maxLength: 80, hint: 'Its track record goes by this name.' }}
      onSubmit={(name) => client.agents.add({ name })}
    />
  );
}
