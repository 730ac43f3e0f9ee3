import { useQuery } from '@tanstack/react-query';
import { Bot, Plus } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Agent } from '../../../../shared/contract/agents.ts';
import { formatCount, NO_VALUE } from '../../../../shared/model/format.ts';
import { Badge } from '../../../components/Badge.tsx';
import { Button } from '../../../components/Button.tsx';
import { Forecaster } from '../../../components/Forecaster.tsx';
import { FormDialog } from '../../../components/Form.tsx';
import { Card } from '../../../components/Layout.tsx';
import { Empty, Loaded } from '../../../components/States.tsx';
import { type Column, Table } from '../../../components/Table.tsx';
import { Time } from '../../../components/Time.tsx';
import { api, client } from '../../../state/api.ts';
import { Access } from './Access.tsx';
import { TokenDialog } from './TokenDialog.tsx';

type Act = { kind: 'add' } | { kind: 'reissue' | 'revoke'; name: string };

function columns(onAct: (act: Act) => void): Column<Agent>[] {
  return [
    { header: 'Agent', cell: ({ name }) => <Forecaster name={name} /> },
    {
      header: 'Token',
      width: 90,
      cell: ({ revokedAt }) => (revokedAt ? <Badge>Revoked</Badge> : <Badge tone="good">Active</Badge>),
    },
    { header: 'Since', width: 116, cell: ({ issuedAt, revokedAt }) => <Time at={revokedAt ?? issuedAt} dayOnly /> },
    { header: 'Submissions', right: true, width: 100, cell: ({ submissions }) => formatCount(submissions) },
    { header: 'Last submission', width: 170, cell: ({ lastSubmittedAt: at }) => (at ? <Time at={at} /> : NO_VALUE) },
    {
      header: <span className="visually-hidden">Actions</span>,
      width: 190,
      cell: ({ name, revokedAt }) => (
        <div className="row">
          <Button writes look="quiet" onPress={() => onAct({ kind: 'reissue', name })}>
            New token
          </Button>
          <Button writes look="quiet" isDisabled={revokedAt !== null} onPress={() => onAct({ kind: 'revoke', name })}>
            Revoke
          </Button>
        </div>
      ),
    },
  ];
}

function RevokeDialog({ name, onClose }: { name: string; onClose: () => void }): ReactElement {
  return (
    <FormDialog
      title={`Revoke the token of ${name}?`}
      label="Revoke token"
      onSubmit={() => client.agents.revoke({ name })}
      onClose={onClose}
    >
      <p>It stops working at once. The agent’s submissions and track record stay.</p>
    </FormDialog>
  );
}

export function AgentsPanel(): ReactElement {
  const agents = useQuery(api.agents.list.queryOptions());
  const access = useQuery(api.agents.access.queryOptions());
  const [act, setAct] = useState<Act>();
  const close = (): void => setAct(undefined);
  return (
    <>
      <Card
        flush
        title="Outside agents"
        about="Each has its own token, and reads no other’s answer until settlement."
        actions={
          <Button command="addAgent" writes icon={Plus} onPress={() => setAct({ kind: 'add' })}>
            Add agent
          </Button>
        }
      >
        <Loaded query={agents} what="agents">
          {(rows) =>
            rows.length === 0 ? (
              <Empty icon={Bot} title="No agents yet">
                Add one to get a token with which your own program can answer challenges, over HTTP or MCP.
              </Empty>
            ) : (
              <Table label="Agents" columns={columns(setAct)} rows={rows} keyOf={({ id }) => id} minWidth={780} />
            )
          }
        </Loaded>
      </Card>
      <Loaded query={access} what="the agents’ address">
        {(loaded) => <Access key={loaded.port} access={loaded} />}
      </Loaded>
      {act?.kind === 'add' && <TokenDialog onClose={close} />}
      {act?.kind === 'reissue' && <TokenDialog agent={act.name} onClose={close} />}
      {act?.kind === 'revoke' && <RevokeDialog name={act.name} onClose={close} />}
    </>
  );
}
