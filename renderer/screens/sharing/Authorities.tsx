import { useMutation, useQuery } from '@tanstack/react-query';
import { Plus, Trash2 } from 'lucide-react';
import type { ReactElement } from 'react';
import type { TrustedRoot } from '../../../shared/contract/checkpoints.ts';
import { IconButton } from '../../components/Button.tsx';
import { DialogButton } from '../../components/Dialog.tsx';
import { FormDialog, useForm } from '../../components/Form.tsx';
import { Card } from '../../components/Layout.tsx';
import { Query } from '../../components/States.tsx';
import { type Column, Table } from '../../components/Table.tsx';
import { Time } from '../../components/Time.tsx';
import { api, client } from '../../state/api.ts';
import { go } from '../../state/navigation.ts';
import { ShortKey } from './parts.tsx';

function AddRootDialog(): ReactElement {
  const form = useForm({ pem: '' });
  return (
    <FormDialog
      title="Trust a timestamp authority"
      label="Trust"
      form={form}
      isDisabled={form.values.pem.trim() === ''}
      onSubmit={() => client.checkpoints.trustRoots(form.values)}
    >
      <form.Area
        name="pem"
        label="Root certificate"
        isCode
        rows={10}
        placeholder="-----BEGIN CERTIFICATE-----"
        hint="Get it from the authority, never from the sender of a bundle: whoever holds a root can issue any date."
      />
    </FormDialog>
  );
}

export function Authorities(): ReactElement {
  const service = useQuery(api.services.list.queryOptions()).data?.find(({ id }) => id === 'timestamp');
  const forget = useMutation(api.checkpoints.forgetRoot.mutationOptions());
  const columns: Column<TrustedRoot>[] = [
    { header: 'Root', cell: ({ name }) => name },
    { header: 'SHA-256', cell: ({ fingerprint }) => <ShortKey value={fingerprint} /> },
    { header: 'Expires', cell: ({ expiresAt }) => <Time dayOnly at={expiresAt} /> },
    {
      header: 'From',
      right: true,
      cell: ({ pem, name, fingerprint }) =>
        pem === null ? (
          <span className="muted">Pinned</span>
        ) : (
          <span className="row row-actions">
            You
            <IconButton
              writes
              icon={Trash2}
              label={`Stop trusting ${name}`}
              onPress={() => forget.mutate({ fingerprint })}
            />
          </span>
        ),
    },
  ];
  return (
    <Card
      flush
      title="Trusted timestamp roots"
      about="A timestamp counts only if its chain ends in one of these"
      actions={
        <DialogButton writes icon={Plus} dialog={<AddRootDialog />}>
          Add a root
        </DialogButton>
      }
      footer={
        <span>
          {service?.url ? `Timestamps are asked of ${service.url}. ` : 'The authority has no valid address. '}
          <button type="button" className="link" onClick={() => go({ screen: 'settings', tab: 'sources' })}>
            Change it in Settings
          </button>
        </span>
      }
    >
      <Query of={api.checkpoints.roots.queryOptions()} what="the roots">
        {(rows) => <Table label="Roots" columns={columns} rows={rows} keyOf={({ fingerprint }) => fingerprint} />}
      </Query>
    </Card>
  );
}
