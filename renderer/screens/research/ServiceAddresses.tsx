import { useMutation } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import type { ServiceSetting } from '../../../shared/contract/services.ts';
import { Badge } from '../../components/Badge.tsx';
import { Button } from '../../components/Button.tsx';
import { TextField } from '../../components/Fields.tsx';
import { InlineForm } from '../../components/Form.tsx';
import { Card } from '../../components/Layout.tsx';
import { Notice } from '../../components/Notice.tsx';
import { Query } from '../../components/States.tsx';
import { api } from '../../state/api.ts';

interface AddressRowProps {
  service: ServiceSetting;
}

function AddressRow({ service: { id, name, url, defaultUrl, from, variable } }: AddressRowProps): ReactElement {
  const [typed, setTyped] = useState(url ?? '');
  const save = useMutation(
    api.services.setUrl.mutationOptions({
      meta: { showsOwnError: true },
      onSuccess: (saved) => setTyped(saved.url ?? ''),
    }),
  );
  const isChanged = typed.trim() !== (url ?? '');
  return (
    <InlineForm aria-label={`${name} address`} act={() => save.mutate({ id, url: typed.trim() || null })}>
      <span>{name}</span>
      <TextField
        label={`Address of ${name}`}
        layout="hidden"
        type="url"
        readOnly={from === 'environment'}
        placeholder={defaultUrl ?? 'Not set'}
        value={typed}
        onChange={setTyped}
      />
      <div className="row row-actions">
        {from === 'environment' && (
          <Badge
            tone={url ? 'plain' : 'bad'}
            explain={`${variable} ${url ? 'overrides this setting' : 'holds no valid address'}.`}
          >
            From the environment
          </Badge>
        )}
        {from === 'setting' && (
          <Button writes look="quiet" onPress={() => save.mutate({ id, url: null })}>
            Reset
          </Button>
        )}
        {isChanged && (
          <Button writes type="submit" isDisabled={save.isPending}>
            Save
          </Button>
        )}
      </div>
      {save.error && <Notice tone="bad">{save.error.message}</Notice>}
    </InlineForm>
  );
}

export function ServiceAddresses(): ReactElement {
  return (
    <Card
      flush
      title="Addresses of outside services"
      about="For a mirror, a proxy or your own instance"
      footer="A key that you typed belongs to one address. Enter it again after changing that address."
    >
      <Query of={api.services.list.queryOptions()} what="the addresses">
        {(services) => (
          <div className="setting-rows addresses">
            {services.map((service) => (
              <AddressRow key={`${service.id} ${service.url}`} service={service} />
            ))}
          </div>
        )}
      </Query>
    </Card>
  );
}
