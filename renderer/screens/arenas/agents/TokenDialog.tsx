import { useMutation } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import { Button } from '../../../components/Button.tsx';
import { Dialog } from '../../../components/Dialog.tsx';
import { TextField } from '../../../components/Fields.tsx';
import { Notice } from '../../../components/Notice.tsx';
import { client } from '../../../state/api.ts';
import { CopyToken } from './CopyToken.tsx';

/** Adds an agent, or gives the one named a new token, and then shows that token for the only time. */
export function TokenDialog({ agent, onClose }: { agent?: string; onClose: () => void }): ReactElement {
  const [name, setName] = useState(agent ?? '');
  const issue = useMutation({
    mutationFn: () => (agent ? client.agents.reissue({ name }) : client.agents.add({ name })),
    meta: { showsOwnError: true },
    gcTime: 0,
  });
  if (issue.data) {
    return (
      <Dialog title={`The token of ${issue.data.name}`} onClose={onClose}>
        <Notice tone="warn">Copy it now. Reckoner keeps only its hash, and cannot show it again.</Notice>
        <TextField
          label="Token"
          readOnly
          autoFocus
          hint="Send it as “Authorization: Bearer …”."
          value={issue.data.token}
          onChange={() => {}}
          onFocus={({ target }) => target.select()}
        />
        <div className="row">
          <CopyToken token={issue.data.token} />
          <span className="grow" />
          <Button look="primary" onPress={onClose}>
            Done
          </Button>
        </div>
      </Dialog>
    );
  }
  return (
    <Dialog
      title={agent ? `A new token for ${agent}` : 'Add an agent'}
      onClose={onClose}
      error={issue.error}
      submit={{ label: 'Make token', isDisabled: !name.trim() || issue.isPending, onSubmit: () => issue.mutate() }}
    >
      {agent ? (
        <p>Its present token stops working at once. Its track record goes on.</p>
      ) : (
        <TextField
          label="Name"
          autoFocus
          maxLength={80}
          hint="Its track record goes by this name."
          value={name}
          onChange={setName}
        />
      )}
    </Dialog>
  );
}
