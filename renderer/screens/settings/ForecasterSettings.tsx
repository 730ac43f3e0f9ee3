import { useMutation, useQuery } from '@tanstack/react-query';
import { Bot, Plus } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { ConfiguredForecaster } from '../../../shared/contract/forecasters.ts';
import { formatCount, NO_VALUE } from '../../../shared/model/format.ts';
import { Badge } from '../../components/Badge.tsx';
import { Button } from '../../components/Button.tsx';
import { Forecaster } from '../../components/Forecaster.tsx';
import { Card } from '../../components/Layout.tsx';
import { Empty, Loaded } from '../../components/States.tsx';
import { type Column, Table } from '../../components/Table.tsx';
import { api, useWorkspace } from '../../state/api.ts';
import { toast } from '../../state/toasts.ts';
import { ForecasterDialog } from './ForecasterDialog.tsx';

function KeyStatus({ forecaster: { key, retired } }: { forecaster: ConfiguredForecaster }): ReactElement {
  if (retired) return <Badge>Retired</Badge>;
  if (!key.present) return key.required ? <Badge tone="bad">Missing</Badge> : <span className="muted">None</span>;
  return (
    <div className="clip">
      {key.source === 'environment' ? (
        <code>{key.variable}</code>
      ) : (
        `In ${key.source === 'keychain' ? 'the keychain' : 'memory'}`
      )}
    </div>
  );
}

function Identity({ forecaster: { name, version, settings } }: { forecaster: ConfiguredForecaster }): ReactElement {
  const address = `${settings.model ?? 'Prophet Arena agent'} at ${settings.baseUrl}`;
  return (
    <>
      <Forecaster name={name} label={version > 1 ? `${name} (v${version})` : name} />
      <span className="below clip under-name" title={address}>
        {address}
      </span>
    </>
  );
}

function priceOf({ price }: ConfiguredForecaster): string {
  if (!price) return 'unknown';
  const parts = [
    price.inputPerMillion + price.outputPerMillion > 0 && `$${price.inputPerMillion} / $${price.outputPerMillion}`,
    price.perCall && `$${price.perCall} a call`,
  ];
  return parts.filter(Boolean).join(' + ') || 'free';
}

function Actions({
  forecaster: { name, retired },
  onEdit,
}: {
  forecaster: ConfiguredForecaster;
  onEdit: () => void;
}): ReactElement {
  const test = useMutation(
    api.forecasters.test.mutationOptions({
      onSuccess: ({ ok, message }) => toast(`${name}: ${message}`, ok ? 'plain' : 'bad'),
    }),
  );
  const retire = useMutation(api.forecasters.retire.mutationOptions());
  if (retired)
    return (
      <Button writes look="quiet" onPress={onEdit}>
        Bring back
      </Button>
    );
  return (
    <>
      <Button writes look="quiet" isDisabled={test.isPending} onPress={() => test.mutate({ name })}>
        Test
      </Button>
      <Button writes look="quiet" onPress={onEdit}>
        Edit
      </Button>
      <Button writes look="quiet" onPress={() => retire.mutate({ name })}>
        Retire
      </Button>
    </>
  );
}

export function ForecasterSettings(): ReactElement {
  const query = useQuery(api.forecasters.list.queryOptions());
  const presets = useQuery(api.forecasters.presets.queryOptions()).data;
  const hasKeychain = useWorkspace()?.keyStorage === 'keychain';
  const [editing, setEditing] = useState<ConfiguredForecaster | 'new'>();
  const columns: Column<ConfiguredForecaster>[] = [
    { header: 'Forecaster', cell: (forecaster) => <Identity forecaster={forecaster} /> },
    {
      header: 'Cutoff',
      meaning: 'The last day that it may know of. A backtest on an earlier round is flagged.',
      width: 108,
      cell: ({ settings: { cutoff, model } }) => (
        <span className={cutoff ? 'nowrap' : 'muted'}>{cutoff ?? (model ? 'unknown' : NO_VALUE)}</span>
      ),
    },
    { header: 'Key', width: 124, cell: (forecaster) => <KeyStatus forecaster={forecaster} /> },
    {
      header: 'Price',
      meaning: 'Dollars for a million tokens in, and out.',
      width: 116,
      right: true,
      cell: priceOf,
    },
    { header: 'Forecasts', width: 80, right: true, cell: ({ forecasts }) => formatCount(forecasts) },
    {
      header: 'Actions',
      width: 176,
      right: true,
      cell: (forecaster) => <Actions forecaster={forecaster} onEdit={() => setEditing(forecaster)} />,
    },
  ];
  return (
    <Card
      flush
      title="Models and agents"
      about="Changing how one answers makes a new version, with a leaderboard row of its own."
      actions={
        <Button command="addForecaster" writes look="primary" icon={Plus} onPress={() => setEditing('new')}>
          Add forecaster
        </Button>
      }
      footer={
        hasKeychain
          ? 'Keys are encrypted with your system’s keychain, and never enter the workspace.'
          : 'There is no keychain here, so a key that you type is kept in memory until Reckoner quits. An environment variable lasts.'
      }
    >
      <Loaded query={query} what="forecasters">
        {(forecasters) =>
          forecasters.length === 0 ? (
            <Empty icon={Bot} title="No forecasters yet">
              Add a hosted model with its key, one on this machine with none, or an agent written for Prophet Arena.
            </Empty>
          ) : (
            <Table label="Forecasters" columns={columns} rows={forecasters} keyOf={({ name }) => name} minWidth={820} />
          )
        }
      </Loaded>
      {editing && presets && (
        <ForecasterDialog
          presets={presets}
          existing={editing === 'new' ? undefined : editing}
          taken={query.data?.map(({ name }) => name) ?? []}
          onClose={() => setEditing(undefined)}
        />
      )}
    </Card>
  );
}
