import { useQuery } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import { AGENT_PREFIX, TOKEN_VARIABLE } from '../../../../shared/contract/agent-api.ts';
import { CopyButton } from '../../../components/CopyButton.tsx';
import { FormDialog, PromptDialog } from '../../../components/Form.tsx';
import { SecretDialog } from '../../../components/SecretDialog.tsx';
import { api, client } from '../../../state/api.ts';
import { useMcpCommand } from './mcp-command.ts';

/** Adds an agent, or gives the one named a new token, and then shows that token for the only time. */
export function TokenDialog({ agent }: { agent?: string }): ReactElement {
  const [issued, setIssued] = useState<{ name: string; token: string }>();
  const [command, ...args] = useMcpCommand() ?? [];
  const access = useQuery(api.agents.access.queryOptions()).data;
  if (issued) {
    const { name, token } = issued;
    const address = access?.remote ?? (command ? undefined : `http://127.0.0.1:${access?.port}${AGENT_PREFIX}`);
    const reckoner = address
      ? { type: 'http', url: `${address}/mcp`, headers: { Authorization: `Bearer ${token}` } }
      : { command, args, env: { [TOKEN_VARIABLE]: token } };
    return (
      <SecretDialog
        title={`The token of ${name}`}
        what="Token"
        secret={token}
        hint={`Send it as “Authorization: Bearer …”.${command || access?.addresses.length ? '' : ' It works once you tick Serve agents.'}`}
      >
        <CopyButton what="MCP settings" text={JSON.stringify({ mcpServers: { reckoner } }, null, 2)} />
      </SecretDialog>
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
