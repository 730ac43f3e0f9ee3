import { useMutation } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import { TOKEN_VARIABLE } from '../../../../shared/contract/agent-api.ts';
import { type AgentAccess, agentSwitch } from '../../../../shared/contract/agents.ts';
import { Button } from '../../../components/Button.tsx';
import { Checkbox, TextField } from '../../../components/Fields.tsx';
import { Card, Fact, Facts } from '../../../components/Layout.tsx';
import { OutsideLink } from '../../../components/Links.tsx';
import { Notice } from '../../../components/States.tsx';
import { api, useWorkspace } from '../../../state/api.ts';
import { useMcpCommand } from './mcp-command.ts';

export function Access({ access: { on, port, addresses, problem } }: { access: AgentAccess }): ReactElement {
  const [typed, setTyped] = useState(String(port));
  const set = useMutation(api.agents.setAccess.mutationOptions());
  const workspace = useWorkspace();
  const command = useMcpCommand()?.map((word) => (/^[\w./-]+$/.test(word) ? word : `"${word}"`));
  const chosen = agentSwitch.shape.port.safeParse(Number(typed)).data;
  const served = addresses.map((address) => (
    <div key={address} className="row">
      <code>{address}</code>
      <OutsideLink url={`${address}/openapi.json`}>OpenAPI document</OutsideLink>
    </div>
  ));
  const idle = (
    <span className="muted">
      {on ? (problem ? 'Not served' : 'Starting…') : 'Off. Tick Serve agents to open the port.'}
    </span>
  );
  return (
    <Card title="How agents connect" about="The port is for this machine only, while Reckoner is running.">
      <div className="row">
        <Checkbox
          checked={on}
          disabled={workspace?.isReadOnly}
          onChange={(next) => set.mutate({ on: next, port: chosen })}
        >
          Serve agents
        </Checkbox>
        <TextField
          label="Port"
          layout="inline"
          inputMode="numeric"
          style={{ width: 80 }}
          aria-invalid={chosen === undefined}
          value={typed}
          onChange={setTyped}
        />
        {chosen === undefined && <span className="muted small">From 1024 to 65535.</span>}
        {chosen !== undefined && chosen !== port && (
          <Button writes onPress={() => set.mutate({ port: chosen })}>
            Use this port
          </Button>
        )}
      </div>
      {problem && <Notice tone="bad">{problem}</Notice>}
      <Facts>
        <Fact name="HTTP">{served.length > 0 ? served : idle}</Fact>
        <Fact name="MCP">
          {command && (
            <>
              <code>{command.join(' ')}</code>, with the token in <code>{TOKEN_VARIABLE}</code>.{' '}
            </>
          )}
          Over HTTP, add <code>/mcp</code> to the address above.
        </Fact>
      </Facts>
    </Card>
  );
}
