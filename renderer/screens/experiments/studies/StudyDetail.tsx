import { keepPreviousData } from '@tanstack/react-query';
import { FileText, Pause, Play, Trash2 } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Experiment } from '../../../../shared/contract/experiments.ts';
import { countOf, formatUsd } from '../../../../shared/model/format.ts';
import { STUDY_WORDS } from '../../../../shared/presentation/studies/wording.ts';
import { ActionButton, IconButton } from '../../../components/Button.tsx';
import { FormDialog } from '../../../components/Form.tsx';
import { Card } from '../../../components/Layout.tsx';
import { Notice, Query } from '../../../components/States.tsx';
import { api, client } from '../../../state/api.ts';
import { showDialog } from '../../../state/overlays.ts';
import { OpenRun } from '../runs/RunProgress.tsx';
import { editExperiment } from './ExperimentDialog.tsx';
import { Results } from './Results.tsx';

function inWords({ forecasters, events, maxCostUsd, study }: Experiment): string {
  const cap = maxCostUsd === null ? 'No cap.' : `Cap: ${formatUsd(maxCostUsd)}.`;
  const [who, sample] = [new Intl.ListFormat('en-GB').format(forecasters), countOf(events, 'event')];
  return `${study === 'judge' || study === 'leak' ? `Judges ${who} on` : `Asks ${who} about`} ${sample}. ${cap}`;
}

export function StudyDetail({ experiment }: { experiment: Experiment }): ReactElement {
  const { name, study, run } = experiment;
  const [withLeaks, setWithLeaks] = useState(false);
  const isWhole = run?.state === 'finished' && run.counts.done === run.total;
  const removal = (
    <FormDialog title={`Remove ${name}?`} label="Remove" onSubmit={() => client.studies.remove({ name })}>
      <p>
        It leaves this list, and its run stops. Its file stays, and so do its design, calls and answers in the ledger.
      </p>
    </FormDialog>
  );
  const actions = (
    <>
      {run && <OpenRun run={run} />}
      {run?.state === 'running' && (
        <ActionButton icon={Pause} act={() => client.runs.pause({ id: run.id })}>
          Pause
        </ActionButton>
      )}
      {run?.state !== 'running' && (
        <ActionButton
          icon={isWhole ? FileText : Play}
          act={async () => editExperiment(await client.experiments.file({ name }))}
        >
          {isWhole ? 'Edit' : run ? 'Resume' : 'Run'}
        </ActionButton>
      )}
      <IconButton writes icon={Trash2} label="Remove experiment" onPress={() => showDialog(removal)} />
    </>
  );
  return (
    <>
      <Card title={name} about={study ? STUDY_WORDS[study].question : undefined} actions={actions}>
        <p className="muted">{inWords(experiment)}</p>
        {run?.note && <Notice tone="warn">{run.note}</Notice>}
      </Card>
      <Query
        of={api.studies.results.queryOptions({ input: { name, withLeaks }, placeholderData: keepPreviousData })}
        what="results"
      >
        {(results) => <Results results={results} leaks={{ checked: withLeaks, onChange: setWithLeaks }} />}
      </Query>
    </>
  );
}
