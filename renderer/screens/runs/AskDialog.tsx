import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { Bot } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { ConfiguredForecaster } from '../../../shared/contract/forecasters.ts';
import type { RunEstimate } from '../../../shared/contract/runs.ts';
import { countOf, formatCount, formatUsd } from '../../../shared/format.ts';
import type { ContextMode } from '../../../shared/model/common.ts';
import { readTyped } from '../../../shared/typed-numbers.ts';
import { Button } from '../../components/Button.tsx';
import { Dialog } from '../../components/Dialog.tsx';
import { Checkbox, TextField, toggled } from '../../components/Fields.tsx';
import { Figures } from '../../components/Figures.tsx';
import { Forecaster } from '../../components/Forecaster.tsx';
import { Notices } from '../../components/Notice.tsx';
import { ASKED_MODES } from '../../components/Standing.tsx';
import { Empty } from '../../components/States.tsx';
import { api } from '../../state/api.ts';
import { go } from '../../state/navigation.ts';
import { toast } from '../../state/toasts.ts';

export function costFigure(costUsd: RunEstimate['costUsd']): { name: string; value: string; note: string } {
  if (!costUsd) return { name: 'Cost', value: 'Unknown', note: 'Set a price in Settings' };
  const range = [...new Set([formatUsd(costUsd.low), formatUsd(costUsd.high)])].join(' to ');
  return { name: 'Cost', value: range, note: 'before repairs and retries' };
}

function Estimate({ estimate }: { estimate: RunEstimate }): ReactElement {
  const { calls, costUsd, rounds, events, alreadyAnswered, skipped, prompt } = estimate;
  return (
    <>
      <Figures
        items={[
          {
            name: 'Calls',
            value: formatCount(calls),
            note:
              alreadyAnswered > 0
                ? `${formatCount(alreadyAnswered)} already answered`
                : `${countOf(rounds, 'round')} of ${countOf(events, 'event')}`,
          },
          costFigure(costUsd),
        ]}
      />
      <p className="muted small">
        Prompt: {prompt}.
        {skipped.map(({ reason, rounds: count }) => ` Skipping ${countOf(count, 'round')}: ${reason}.`)}
      </p>
      <Notices tone="warn" texts={estimate.warnings} />
      <Notices tone="bad" texts={estimate.problems} />
    </>
  );
}

interface Props {
  /** Every event, if absent. */
  events: string[] | undefined;
  onClose: () => void;
}

function AskForm({ events, onClose, models }: Props & { models: ConfiguredForecaster[] }): ReactElement {
  const [forecasters, setForecasters] = useState(
    models.filter(({ key }) => key.present || !key.required).map(({ name }) => name),
  );
  const [modes, setModes] = useState<ContextMode[]>(['both']);
  const [cap, setCap] = useState('');
  const maxCostUsd = readTyped(cap);
  const isComplete = forecasters.length > 0 && modes.length > 0 && !Number.isNaN(maxCostUsd);
  const request = { forecasters, events, modes, maxCostUsd };
  const estimate = useQuery(
    api.runs.estimate.queryOptions({ input: request, enabled: isComplete, placeholderData: keepPreviousData }),
  );
  const start = useMutation(
    api.runs.start.mutationOptions({
      meta: { showsOwnError: true },
      onSuccess({ run, estimate: { warnings } }) {
        for (const warning of warnings.filter((text) => !estimate.data?.warnings.includes(text))) toast(warning, 'bad');
        if (!run) toast('There was nothing left to ask.');
        else if (events?.length !== 1) go({ screen: 'runs', run: run.id });
        onClose();
      },
    }),
  );
  const isReady =
    isComplete &&
    !estimate.isPlaceholderData &&
    (estimate.data?.calls ?? 0) > 0 &&
    estimate.data?.problems.length === 0;
  return (
    <Dialog
      title={`Ask models about ${events ? (events.length === 1 ? 'this event' : countOf(events.length, 'event')) : 'every event'}`}
      onClose={onClose}
      error={start.error ?? estimate.error}
      submit={{ label: 'Ask', isDisabled: !isReady || start.isPending, onSubmit: () => start.mutate(request) }}
    >
      <div className="columns">
        <div className="stack tight" role="group" aria-label="Forecasters">
          <span className="field-name">Forecasters</span>
          {models.map(({ name }) => (
            <Checkbox
              key={name}
              checked={forecasters.includes(name)}
              onChange={(isIn) => setForecasters(toggled(forecasters, name, isIn))}
            >
              <Forecaster name={name} />
            </Checkbox>
          ))}
        </div>
        <div className="stack tight" role="group" aria-label="What they are shown">
          <span className="field-name">What they are shown</span>
          {ASKED_MODES.map(([mode, title]) => (
            <Checkbox
              key={mode}
              checked={modes.includes(mode)}
              onChange={(isIn) => setModes(toggled(modes, mode, isIn))}
            >
              {title}
            </Checkbox>
          ))}
        </div>
      </div>
      <TextField
        label="Spend at most, in dollars"
        placeholder="No cap"
        inputMode="decimal"
        aria-invalid={Number.isNaN(maxCostUsd)}
        value={cap}
        onChange={setCap}
      />
      {isComplete && estimate.data && <Estimate estimate={estimate.data} />}
    </Dialog>
  );
}

export function AskDialog(props: Props): ReactElement | null {
  const models = useQuery(api.forecasters.list.queryOptions()).data?.filter(({ retired }) => !retired);
  if (!models) return null;
  if (models.length > 0) return <AskForm {...props} models={models} />;
  return (
    <Dialog title="Ask models" onClose={props.onClose}>
      <Empty
        icon={Bot}
        title="No model to ask yet"
        actions={
          <Button look="primary" onPress={() => go({ screen: 'settings', tab: 'forecasters' })}>
            Set one up
          </Button>
        }
      >
        Connect OpenAI, Anthropic or Google, a model on this machine, or a Prophet Arena agent.
      </Empty>
    </Dialog>
  );
}
