import { type ReactElement, useState } from 'react';
import { TOKEN_VARIABLE } from '../../../../shared/contract/agent-api.ts';
import { Button } from '../../../components/Button.tsx';
import { CopyButton } from '../../../components/CopyButton.tsx';
import { Dialog } from '../../../components/Dialog.tsx';
import { TextField } from '../../../components/Fields.tsx';
import { FormDialog, PromptDialog } from '../../../components/Form.tsx';
import { Notice } from '../../../components/States.tsx';
import { client, useWorkspace } from '../../../state/api.ts';
import { closeDialog } from '../../../state/overlays.ts';

/** Adds an agent, or gives the one named a new token, and then shows that token for the only time. */
export function TokenDialog({ agent }: { agent?: string }): ReactElement {
  const [issued, setIssued] = useState<{ name: string; token: string }>();
  const args = ['mcp', '--workspace', useWorkspace()?.directory];
  if (issued) {
    const mcpServers = { reckoner: { command: 'reckoner', args, env: { [TOKEN_VARIABLE]: issued.token } } };
    return (
      <Dialog title={`The token of ${issued.name}`}>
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
          <CopyButton what="token" text={issued.token} />
          <CopyButton what="MCP settings" text={JSON.stringify({ mcpServers }, null, 2)} />
          <span className="grow" />
          <Button look="primary" onPress={closeDialog}>
            Done
          </Button>
        </div>
      </Dialog>
    );
  }
  const shared = { label: 'Make token', staysOpen: true, onDone: setIssued };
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
