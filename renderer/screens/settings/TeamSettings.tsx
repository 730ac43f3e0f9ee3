import { useMutation } from '@tanstack/react-query';
import { Plus, UsersRound } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { IssuedLink, Member, NewMember } from '../../../shared/contract/team.ts';
import { type Role, role as roles } from '../../../shared/model/role.ts';
import { ROLES, whereItWorks } from '../../../shared/presentation/role-words.ts';
import { Badge } from '../../components/Badge.tsx';
import { Button } from '../../components/Button.tsx';
import { Segmented, Select } from '../../components/Fields.tsx';
import { FormDialog, useForm } from '../../components/Form.tsx';
import { Card } from '../../components/Layout.tsx';
import { SecretDialog } from '../../components/SecretDialog.tsx';
import { Empty, Query } from '../../components/States.tsx';
import { Clipped, type Column, Table } from '../../components/Table.tsx';
import { Time } from '../../components/Time.tsx';
import { api, client } from '../../state/api.ts';
import { showDialog } from '../../state/overlays.ts';

const CHOICES = roles.options.map((one) => [one, ROLES[one].title] as const);

function Issued({ name, link, token }: IssuedLink): ReactElement {
  const [what, text] = link === null ? ['Token', token] : ['Link', link];
  return (
    <SecretDialog
      title={`The link for ${name}`}
      what={what}
      secret={text}
      advice={`Send it to ${name} alone.`}
      hint={whereItWorks(link)}
    />
  );
}

function AddDialog(): ReactElement {
  const [issued, setIssued] = useState<IssuedLink>();
  const form = useForm<NewMember>('teammate', { name: '', role: 'forecaster' });
  const { name, role } = form.values;
  if (issued) return <Issued {...issued} />;
  return (
    <FormDialog
      staysOpen
      title="Add a teammate"
      label="Make link"
      form={form}
      isDisabled={name.trim() === ''}
      onSubmit={() => client.team.add(form.values)}
      onDone={setIssued}
    >
      <form.Text
        name="name"
        label="Name"
        autoFocus
        maxLength={80}
        hint="Their forecasts carry it, and only their link can use it."
      />
      <form.Check name="continueRecord">They have forecast here under this name, and keep that record</form.Check>
      <div className="row">
        <Segmented<Role> label="Role" choices={CHOICES} {...form.bind('role')} />
      </div>
      <p className="muted small">{ROLES[role].may}</p>
    </FormDialog>
  );
}

function ReissueDialog({ name }: { name: string }): ReactElement {
  const [issued, setIssued] = useState<IssuedLink>();
  if (issued) return <Issued {...issued} />;
  return (
    <FormDialog
      staysOpen
      title={`A new link for ${name}`}
      label="Make link"
      onSubmit={() => client.team.reissue({ name })}
      onDone={setIssued}
    >
      <p>Any earlier link stops working at once. Their record goes on.</p>
    </FormDialog>
  );
}

function RevokeDialog({ name }: { name: string }): ReactElement {
  return (
    <FormDialog title={`Revoke the link of ${name}?`} label="Revoke link" onSubmit={() => client.team.revoke({ name })}>
      <p>It stops working at once, also in a page that is open. Their forecasts and questions stay.</p>
    </FormDialog>
  );
}

function RoleChoice({ name, role }: Member): ReactElement {
  const { mutate } = useMutation(api.team.setRole.mutationOptions());
  function choose(chosen: Role): void {
    if (chosen !== 'owner') return mutate({ name, role: chosen });
    showDialog(
      <FormDialog
        title={`Make ${name} an owner?`}
        label="Make owner"
        onSubmit={() => client.team.setRole({ name, role: chosen })}
      >
        <p>{ROLES.owner.may}</p>
      </FormDialog>,
    );
  }
  return <Select writes label={`Role of ${name}`} layout="hidden" value={role} choices={CHOICES} onChange={choose} />;
}

const COLUMNS: Column<Member>[] = [
  { header: 'Teammate', cell: ({ name }) => <Clipped text={name} /> },
  { header: 'Role', width: 140, cell: (member) => <RoleChoice {...member} /> },
  {
    header: 'Link',
    width: 90,
    cell: ({ revokedAt }) => <Badge tone={revokedAt ? 'plain' : 'good'}>{revokedAt ? 'Revoked' : 'Active'}</Badge>,
  },
  { header: 'Since', width: 116, cell: ({ issuedAt, revokedAt }) => <Time at={revokedAt ?? issuedAt} dayOnly /> },
  {
    header: <span className="visually-hidden">Actions</span>,
    width: 176,
    cell: ({ name, revokedAt }) => (
      <div className="row">
        <Button writes look="quiet" onPress={() => showDialog(<ReissueDialog name={name} />)}>
          New link
        </Button>
        {revokedAt === null && (
          <Button writes look="quiet" onPress={() => showDialog(<RevokeDialog name={name} />)}>
            Revoke
          </Button>
        )}
      </div>
    ),
  },
];

export function TeamSettings(): ReactElement {
  const add = (
    <Button command="addTeammate" writes icon={Plus} onPress={() => showDialog(<AddDialog />)}>
      Add teammate
    </Button>
  );
  const empty = (
    <Empty icon={UsersRound} title="No teammates yet">
      Add one to get a link with which they read or forecast in a browser, under their own name.
    </Empty>
  );
  return (
    <Card flush title="Teammates" about="Each has a link of their own to the served workspace." actions={add}>
      <Query of={api.team.list.queryOptions()} what="teammates" empty={empty}>
        {(rows) => <Table label="Teammates" columns={COLUMNS} rows={rows} keyOf={({ name }) => name} minWidth={600} />}
      </Query>
    </Card>
  );
}
