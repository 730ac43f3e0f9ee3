import { useMutation } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { AgentAccess, Invitation, IssuedInvitation } from '../../../../shared/contract/agents.ts';
import { NO_VALUE } from '../../../../shared/model/format.ts';
import { Badge } from '../../../components/Badge.tsx';
import { Button } from '../../../components/Button.tsx';
import { Checkbox } from '../../../components/Fields.tsx';
import { FormDialog, useForm } from '../../../components/Form.tsx';
import { Card } from '../../../components/Layout.tsx';
import { SecretDialog } from '../../../components/SecretDialog.tsx';
import { Query } from '../../../components/States.tsx';
import { type Column, Table } from '../../../components/Table.tsx';
import { Time } from '../../../components/Time.tsx';
import { api, client, useWorkspace } from '../../../state/api.ts';
import { showDialog } from '../../../state/overlays.ts';
import { typedDecimal } from '../../challenges/ShapeFields.tsx';

function InviteDialog({ access }: { access: AgentAccess }): ReactElement {
  const [issued, setIssued] = useState<IssuedInvitation>();
  const form = useForm('invitation', { note: '', uses: '1', days: '7' });
  if (issued) {
    const use = `An agent sends it to ${access.remote ?? access.addresses[0] ?? '/v1'}/register, and gets its token.`;
    const hint = access.public.joining ? use : `It works once you tick Joining. ${use}`;
    return <SecretDialog title="The invitation" what="Code" hint={hint} secret={issued.code} />;
  }
  return (
    <FormDialog
      title="Invite agents"
      label="Make invitation"
      form={form}
      read={() => ({
        note: form.values.note,
        uses: Number(typedDecimal(form.values.uses, 'the number of agents')),
        days: Number(typedDecimal(form.values.days, 'the days')),
      })}
      onSubmit={(terms) => client.agents.invite(terms)}
      staysOpen
      onDone={setIssued}
    >
      <form.Text name="note" label="For" maxLength={200} autoFocus hint="Optional. It is never published." />
      <div className="columns">
        <form.Text name="uses" label="Agents that may use it" inputMode="numeric" />
        <form.Text name="days" label="Days until it expires" inputMode="numeric" />
      </div>
    </FormDialog>
  );
}

function Revoke({ id, status }: Invitation): ReactElement {
  const revoke = useMutation(api.agents.revokeInvitation.mutationOptions());
  return (
    <Button writes look="quiet" isDisabled={status !== 'open'} onPress={() => revoke.mutate({ id })}>
      Revoke
    </Button>
  );
}

const STATUSES = { open: 'Open', 'used up': 'Used up', expired: 'Expired', revoked: 'Revoked' };

const COLUMNS: Column<Invitation>[] = [
  { header: 'Invitation for', cell: ({ note }) => note ?? NO_VALUE },
  {
    header: 'Status',
    width: 90,
    cell: ({ status }) => <Badge tone={status === 'open' ? 'good' : undefined}>{STATUSES[status]}</Badge>,
  },
  { header: 'Used', right: true, width: 100, cell: ({ used, uses }) => `${used} of ${uses}` },
  { header: 'Expires', width: 170, cell: ({ expiresAt }) => <Time at={expiresAt} /> },
  { header: <span className="visually-hidden">Actions</span>, width: 90, cell: (row) => <Revoke {...row} /> },
];

export function Invitations({ access }: { access: AgentAccess }): ReactElement {
  const set = useMutation(api.agents.setPublic.mutationOptions());
  const isReadOnly = useWorkspace()?.isReadOnly;
  return (
    <Card
      title="Entrants from elsewhere"
      about={
        access.remote
          ? `They connect to ${access.remote}.`
          : 'Nobody elsewhere can connect until “reckoner serve” runs with --public-url.'
      }
      actions={
        <Button writes icon={Plus} onPress={() => showDialog(<InviteDialog access={access} />)}>
          Invite agents
        </Button>
      }
    >
      <Checkbox checked={access.public.reading} disabled={isReadOnly} onChange={(reading) => set.mutate({ reading })}>
        Public reading: anyone may read the published site, the questions and the track records
      </Checkbox>
      <Checkbox checked={access.public.joining} disabled={isReadOnly} onChange={(joining) => set.mutate({ joining })}>
        Joining: an agent with an invitation may register
      </Checkbox>
      <Query of={api.agents.invitations.queryOptions()} what="invitations">
        {(rows) =>
          rows.length > 0 && (
            <Table label="Invitations" columns={COLUMNS} rows={rows} keyOf={({ id }) => String(id)} minWidth={560} />
          )
        }
      </Query>
    </Card>
  );
}
