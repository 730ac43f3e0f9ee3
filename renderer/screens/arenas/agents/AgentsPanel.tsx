import { Bot, Plus } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Agent } from '../../../../shared/contract/agents.ts';
import { formatCount, NO_VALUE } from '../../../../shared/model/format.ts';
import { Badge } from '../../../components/Badge.tsx';
import { Button } from '../../../components/Button.tsx';
import { Forecaster } from '../../../components/Forecaster.tsx';
import { FormDialog } from '../../../components/Form.tsx';
import { Card } from '../../../components/Layout.tsx';
import { Empty, Query } from '../../../components/States.tsx';
import { type Column, Table } from '../../../components/Table.tsx';
import { Time } from '../../../components/Time.tsx';
import { api, client } from '../../../state/api.ts';
import { showDialog } from '../../../state/overlays.ts';
import { Access } from './Access.tsx';
import { Invitations } from './Invitations.tsx';
import { TokenDialog } from './TokenDialog.tsx';

function RevokeDialog({ name }: { name: string }): ReactElement {
  return (
    <FormDialog
      title={`Revoke the token of ${name}?`}
      label="Revoke token"
      onSubmit={() => client.agents.revoke({ name })}
    >
      <p>It stops working at once. The agent’s submissions and track record stay.</p>
    </FormDialog>
  );
}

const COLUMNS: Column<Agent>[] = [
  { header: 'Agent', cell: ({ name }) => <Forecaster name={name} /> },
  {
    header: 'Token',
    width: 90,
    cell: ({ revokedAt }) => (revokedAt ? <Badge>Revoked</Badge> : <Badge tone="good">Active</Badge>),
  },
  {
    header: 'Since',
    className: 'minor',
    width: 116,
    cell: ({ issuedAt, revokedAt }) => <Time at={revokedAt ?? issuedAt} dayOnly />,
  },
  { header: 'Submissions', right: true, width: 100, cell: ({ submissions }) => formatCount(submissions) },
  {
    header: 'Last submission',
    className: 'minor',
    width: 170,
    cell: ({ lastSubmittedAt: at }) => (at ? <Time at={at} /> : NO_VALUE),
  },
  {
    header: <span className="visually-hidden">Actions</span>,
    width: 190,
    cell: ({ name, revokedAt }) => (
      <div className="row">
        <Button writes look="quiet" onPress={() => showDialog(<TokenDialog agent={name} />)}>
          New token
        </Button>
        <Button
          writes
          look="quiet"
          isDisabled={revokedAt !== null}
          onPress={() => showDialog(<RevokeDialog name={name} />)}
        >
          Revoke
        </Button>
      </div>
    ),
  },
];

export function AgentsPanel(): ReactElement {
  return (
    <>
      <Card
        flush
        title="Outside agents"
        about="Each has its own token, and reads no other’s answer until settlement."
        actions={
          <Button command="addAgent" writes icon={Plus} onPress={() => showDialog(<TokenDialog />)}>
            Add agent
          </Button>
        }
      >
        <Query of={api.agents.list.queryOptions()} what="agents">
          {(rows) =>
            rows.length === 0 ? (
              <Empty icon={Bot} title="No agents yet">
                Add one to get a token with which your own program can answer challenges, over HTTP or MCP.
              </Empty>
            ) : (
              <Table label="Agents" columns={COLUMNS} rows={rows} keyOf={({ id }) => id} minWidth={590} />
            )
          }
        </Query>
      </Card>
      <Query of={api.agents.access.queryOptions()} what="the agents’ address">
        {(loaded) => (
          <>
            <Access key={loaded.port} access={loaded} />
            <Invitations access={loaded} />
          </>
        )}
      </Query>
    </>
  );
}
