import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { Bot } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { ConfiguredForecaster } from '../../../../shared/contract/forecasters.ts';
import type { RunEstimate } from '../../../../shared/contract/runs.ts';
import type { ContextMode } from '../../../../shared/model/common.ts';
import { countOf, formatCount } from '../../../../shared/model/format.ts';
import { readTyped } from '../../../../shared/presentation/typed-numbers.ts';
import { Button } from '../../../components/Button.tsx';
import { Dialog } from '../../../components/Dialog.tsx';
import { Checkbox, toggled } from '../../../components/Fields.tsx';
import { Figures } from '../../../components/Figures.tsx';
import { Forecaster } from '../../../components/Forecaster.tsx';
import { Notices } from '../../../components/Notice.tsx';
import { ASKED_MODES } from '../../../components/Standing.tsx';
import { Empty, Failed, Loading } from '../../../components/States.tsx';
import { Updating } from '../../../components/Updating.tsx';
import { api } from '../../../state/api.ts';
import { go } from '../../../state/navigation.ts';
import { toast } from '../../../state/toasts.ts';
import { useDebounced } from '../../../state/use-debounced.ts';
import { CapField, costFigure, costInWords } from './Spending.tsx';

function Estimate({ estimate, isOutdated }: { estimate: RunEstimate; isOutdated: boolean }): ReactElement {
  const { calls, costUsd, rounds, events, alreadyAnswered, skipped, prompt, forecasters } = estimate;
  const scope = `${countOf(rounds, 'round')} of ${countOf(events, 'event')}`;
  const answered = `${formatCount(alreadyAnswered)} already answered`;
  const note = [calls > 0 && scope, alreadyAnswered > 0 && answered].filter(Boolean).join('; ');
  const shares = forecasters.length > 1 && costUsd?.high !== 0 ? forecasters : [];
  return (
    <Updating isOutdated={isOutdated}>
      <Figures items={[{ name: 'Calls', value: formatCount(calls), note }, costFigure(costUsd)]} />
      <p className="muted small">
        {shares.map((one) => `${one.name}: ${costInWords(one.costUsd).toLowerCase()}. `)}
        Prompt: {prompt}.
        {skipped.map(({ reason, rounds: count }) => ` Skipping ${countOf(count, 'round')}: ${reason}.`)}
      </p>
      <Notices tone="bad" texts={estimate.problems} />
      <Notices tone="warn" texts={estimate.warnings} />
    </Updating>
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
  const estimatedCap = useDebounced(maxCostUsd, 300);
  const isChosen = forecasters.length > 0 && modes.length > 0;
  const isComplete = isChosen && !Number.isNaN(maxCostUsd);
  const request = { forecasters, events, modes, maxCostUsd };
  const estimate = useQuery(
    api.runs.estimate.queryOptions({
      input: { ...request, maxCostUsd: estimatedCap },
      enabled: isChosen && !Number.isNaN(estimatedCap),
      placeholderData: keepPreviousData,
    }),
  );
  const isOutdated = estimate.isPlaceholderData || estimatedCap !== maxCostUsd;
  const start = useMutation(
    api.runs.start.mutationOptions({
      meta: { showsOwnError: true },
      onSuccess({ run, estimate: { warnings } }) {
        for (const warning of warnings.filter((text) => !estimate.data?.warnings.includes(text))) toast(warning, 'bad');
        if (!run) toast('There was nothing left to ask.');
        else if (events?.length !== 1) go({ screen: 'experiments', tab: 'runs', id: String(run.id) });
        onClose();
      },
    }),
  );
  const isReady = isComplete && !isOutdated && (estimate.data?.calls ?? 0) > 0 && estimate.data?.problems.length === 0;
  return (
    <Dialog
      title={`Ask models about ${events ? (events.length === 1 ? 'this event' : countOf(events.length, 'event')) : 'every event'}`}
      onClose={onClose}
      error={start.error ?? estimate.error}
      submit={{ label: 'Ask', isDisabled: !isReady || start.isPending, onSubmit: () => start.mutate(request) }}
    >
      {!events && <p className="muted">To ask about fewer, filter the list under Events first.</p>}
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
          <span className="field-name">What they are shown, each scored apart</span>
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
      <CapField value={cap} onChange={setCap} />
      {!isChosen && <p className="muted">Tick at least one forecaster, and one thing to show.</p>}
      {isComplete && estimate.isPending && <Loading what="the number of calls and their cost" />}
      {isComplete && estimate.data && <Estimate estimate={estimate.data} isOutdated={isOutdated} />}
    </Dialog>
  );
}

export function AskDialog(props: Props): ReactElement | null {
  const query = useQuery(api.forecasters.list.queryOptions());
  const models = query.data?.filter(({ retired }) => !retired);
  if (query.isError && !models) {
    return (
      <Dialog title="Ask models" onClose={props.onClose}>
        <Failed what="the forecasters" error={query.error} retry={query.refetch} />
      </Dialog>
    );
  }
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
