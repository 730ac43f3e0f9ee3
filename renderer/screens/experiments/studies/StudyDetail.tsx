import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { Pause, Play, Trash2 } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Study } from '../../../../shared/contract/studies.ts';
import { formatCount, formatUsd } from '../../../../shared/model/format.ts';
import { STUDY_WORDS } from '../../../../shared/presentation/studies/wording.ts';
import { readTyped } from '../../../../shared/presentation/typed-numbers.ts';
import { Button, IconButton } from '../../../components/Button.tsx';
import { FormDialog } from '../../../components/Form.tsx';
import { Card } from '../../../components/Layout.tsx';
import { Notice } from '../../../components/Notice.tsx';
import { CONTEXT_MODES } from '../../../components/Standing.tsx';
import { Loaded } from '../../../components/States.tsx';
import { api, client } from '../../../state/api.ts';
import { go } from '../../../state/navigation.ts';
import { CapField } from '../runs/Spending.tsx';
import { Cost } from './Cost.tsx';
import { Results } from './Results.tsx';

interface Props {
  study: Study;
  onClose: () => void;
}

function RunDialog({ study: { name, ...study }, onClose }: Props): ReactElement {
  const [cap, setCap] = useState(String(study.maxCostUsd ?? ''));
  const maxCostUsd = readTyped(cap);
  const isValid = !Number.isNaN(maxCostUsd);
  const estimate = useQuery(
    api.studies.remaining.queryOptions({
      input: { name, maxCostUsd },
      enabled: isValid,
      placeholderData: keepPreviousData,
    }),
  );
  const isReady =
    isValid && !estimate.isPlaceholderData && estimate.data?.problems.length === 0 && estimate.data.calls > 0;
  return (
    <FormDialog
      title={`Ask what ${name} lacks`}
      label="Run study"
      error={estimate.error}
      isDisabled={!isReady}
      onSubmit={() => client.studies.start({ name, maxCostUsd })}
      onClose={onClose}
    >
      <CapField
        hint={`For the whole study. Spent so far: ${formatUsd(study.spentUsd)}.`}
        value={cap}
        onChange={setCap}
      />
      {estimate.data && <Cost estimate={estimate.data} isOutdated={estimate.isPlaceholderData} />}
    </FormDialog>
  );
}

function RemoveDialog({ study: { name }, onClose }: Props): ReactElement {
  return (
    <FormDialog
      title={`Remove ${name}?`}
      label="Remove"
      onSubmit={() => client.studies.remove({ name })}
      onClose={onClose}
    >
      <p>Its definition and its tables go, and its run stops. The calls and answers stay in the ledger.</p>
    </FormDialog>
  );
}

function inWords({ definition, sample, maxCostUsd }: Study): string {
  const { forecasters, categories, venues, seed } = definition;
  const within = [...categories, ...venues].join(', ');
  const status = 'status' in definition ? `${definition.status} ` : '';
  return [
    `${forecasters.join(', ')} on ${formatCount(sample.length)} ${status}${sample.length === 1 ? 'event' : 'events'}${within && ` of ${within}`}, drawn with seed ${seed}.`,
    definition.kind === 'judge' && `Judge: ${definition.judge}.`,
    definition.kind === 'elicitation' && `Shown: ${new Map(CONTEXT_MODES).get(definition.mode)?.toLowerCase()}.`,
    maxCostUsd === null ? 'No cap.' : `Cap: ${formatUsd(maxCostUsd)}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function StudyDetail({ study }: { study: Study }): ReactElement {
  const { name, definition, run } = study;
  const [dialog, setDialog] = useState<'run' | 'remove'>();
  const results = useQuery(api.studies.results.queryOptions({ input: { name } }));
  const pause = useMutation(api.runs.pause.mutationOptions());
  const isWhole = run?.state === 'finished' && run.counts.done === run.total;
  const close = (): void => setDialog(undefined);
  const actions = (
    <>
      {run && (
        <Button look="quiet" onPress={() => go({ screen: 'experiments', tab: 'runs', id: String(run.id) })}>
          Open the run
        </Button>
      )}
      {run?.state === 'running' && (
        <Button writes icon={Pause} onPress={() => pause.mutate({ id: run.id })}>
          Pause
        </Button>
      )}
      {run?.state !== 'running' && !isWhole && (
        <Button writes icon={Play} onPress={() => setDialog('run')}>
          {run ? 'Resume' : 'Run'}
        </Button>
      )}
      <IconButton writes icon={Trash2} label="Remove study" onPress={() => setDialog('remove')} />
    </>
  );
  return (
    <>
      <Card title={name} about={STUDY_WORDS[definition.kind].question} actions={actions}>
        <p className="muted">{inWords(study)}</p>
        {run?.note && <Notice tone="warn">{run.note}</Notice>}
      </Card>
      <Loaded query={results} what="results">
        {(data) => <Results results={data} />}
      </Loaded>
      {dialog === 'run' && <RunDialog study={study} onClose={close} />}
      {dialog === 'remove' && <RemoveDialog study={study} onClose={close} />}
    </>
  );
}
