import { Bot, Plus } from 'lucide-react';
import type { ReactElement } from 'react';
import type { ConfiguredForecaster } from '../../../shared/contract/forecasters.ts';
import { abilitiesOf } from '../../../shared/model/forecaster.ts';
import { countOf, formatCount, NO_VALUE } from '../../../shared/model/format.ts';
import { shortModelId } from '../../../shared/model/local-model.ts';
import { cutoffThatCounts, priceInWords } from '../../../shared/presentation/forecaster-words.ts';
import { ceilingInWords } from '../../../shared/presentation/run-words.ts';
import { Badge } from '../../components/Badge.tsx';
import { ActionButton } from '../../components/Button.tsx';
import { DialogButton } from '../../components/Dialog.tsx';
import { Forecaster } from '../../components/Forecaster.tsx';
import { FormDialog } from '../../components/Form.tsx';
import { Card } from '../../components/Layout.tsx';
import { Empty, Query } from '../../components/States.tsx';
import { type Column, Table } from '../../components/Table.tsx';
import { api, client, useWorkspace } from '../../state/api.ts';
import { showDialog } from '../../state/overlays.ts';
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
  const place = abilitiesOf(settings).runsFromFile ? 'on this computer' : `at ${settings.baseUrl}`;
  const address =
    settings.command ??
    `${settings.agent ? 'Agent on ' : ''}${shortModelId(settings.model ?? 'Prophet Arena agent')} ${place}`;
  return (
    <>
      <Forecaster name={name} label={version > 1 ? `${name} (v${version})` : name} />
      <span className="below clip under-name" title={address}>
        {address}
      </span>
    </>
  );
}

function Cutoff({ forecaster }: { forecaster: ConfiguredForecaster }): ReactElement {
  const { settings, earlierCutoffs } = forecaster;
  const cutoff = cutoffThatCounts(forecaster);
  const none = (settings.model ?? settings.command) ? 'unknown' : NO_VALUE;
  return (
    <>
      <span className={cutoff ? 'nowrap' : 'muted'}>{cutoff ?? none}</span>
      {earlierCutoffs.length > 0 && (
        <span className="below" title={`Before: ${earlierCutoffs.map((one) => one ?? 'unknown').join(', ')}`}>
          {countOf(earlierCutoffs.length, 'correction')}
        </span>
      )}
    </>
  );
}

function Actions({ forecaster }: { forecaster: ConfiguredForecaster }): ReactElement {
  const { name, retired } = forecaster;
  async function test(): Promise<void> {
    const { ok, message } = await client.forecasters.test({ name });
    toast(`${name}: ${message}`, ok ? 'plain' : 'bad');
  }
  async function offerTest(): Promise<void> {
    const cost = ceilingInWords(await client.forecasters.estimateTest({ name }));
    if (!cost) return test();
    showDialog(
      <FormDialog title={`Test ${name}?`} label="Test" onSubmit={test}>
        <p>It is asked one small question. {cost}</p>
      </FormDialog>,
    );
  }
  return (
    <>
      {!retired && (
        <ActionButton look="quiet" act={offerTest}>
          Test
        </ActionButton>
      )}
      <DialogButton writes look="quiet" dialog={<ForecasterDialog existing={forecaster} />}>
        {retired ? 'Bring back' : 'Edit'}
      </DialogButton>
      {!retired && (
        <ActionButton look="quiet" act={() => client.forecasters.retire({ name })}>
          Retire
        </ActionButton>
      )}
    </>
  );
}

const NO_FORECASTERS = (
  <Empty icon={Bot} title="No forecasters yet">
    Add a hosted model with its key, a server of your own or an agent. Or download a local model below.
  </Empty>
);

export function ForecasterSettings(): ReactElement {
  const hasKeychain = useWorkspace()?.keyStorage === 'keychain';
  const columns: Column<ConfiguredForecaster>[] = [
    { header: 'Forecaster', cell: (forecaster) => <Identity forecaster={forecaster} /> },
    {
      header: 'Cutoff',
      meaning: 'The last day that it may know of. A backtest on an earlier round gets no verdict and no rank.',
      width: 124,
      cell: (forecaster) => <Cutoff forecaster={forecaster} />,
    },
    { header: 'Key', width: 124, cell: (forecaster) => <KeyStatus forecaster={forecaster} /> },
    {
      header: 'Price',
      className: 'minor',
      meaning: 'In and out are for a million tokens.',
      width: 156,
      right: true,
      cell: priceInWords,
    },
    {
      header: 'Forecasts',
      className: 'minor',
      width: 80,
      right: true,
      cell: ({ forecasts }) => formatCount(forecasts),
    },
    { header: 'Actions', width: 176, right: true, cell: (forecaster) => <Actions forecaster={forecaster} /> },
  ];
  return (
    <Card
      flush
      title="Models and agents"
      about="Changing how one answers makes a new version, with a leaderboard row of its own."
      actions={
        <DialogButton command="addForecaster" writes look="primary" icon={Plus} dialog={<ForecasterDialog />}>
          Add forecaster
        </DialogButton>
      }
      footer={
        hasKeychain
          ? 'Keys are encrypted with your system’s keychain, and never enter the workspace.'
          : 'There is no keychain here, so a key that you type is kept in memory until Reckoner quits. An environment variable lasts.'
      }
    >
      <Query of={api.forecasters.list.queryOptions()} what="forecasters" empty={NO_FORECASTERS}>
        {(rows) => (
          <Table label="Forecasters" columns={columns} rows={rows} keyOf={({ name }) => name} minWidth={590} />
        )}
      </Query>
    </Card>
  );
}
