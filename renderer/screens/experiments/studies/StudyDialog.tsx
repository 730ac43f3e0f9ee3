import { keepPreviousData, skipToken, useMutation, useQuery } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import type { StudyDraft, StudyKind } from '../../../../shared/contract/studies.ts';
import { STUDY_WORDS } from '../../../../shared/presentation/studies/wording.ts';
import { Button } from '../../../components/Button.tsx';
import { Dialog } from '../../../components/Dialog.tsx';
import { Checkbox, choicesOf, Select, TextField, toggled } from '../../../components/Fields.tsx';
import { Forecaster } from '../../../components/Forecaster.tsx';
import { FilterMenu } from '../../../components/Menus.tsx';
import { Segmented } from '../../../components/Segmented.tsx';
import { ASKED_MODES } from '../../../components/Standing.tsx';
import { api, client, useWorkspace } from '../../../state/api.ts';
import { go } from '../../../state/navigation.ts';
import { Cost } from './Cost.tsx';
import { NEW_STUDY, readForm, type StudyForm } from './study-form.ts';

const KINDS: StudyKind[] = ['context', 'elicitation', 'recall', 'judge'];

interface Part {
  form: StudyForm;
  set: (change: Partial<StudyForm>) => void;
}

function Who({ form, set, names }: Part & { names: string[] }): ReactElement {
  const title = form.kind === 'judge' ? 'Whose rationales' : 'Forecasters';
  return (
    <div className="stack tight" role="group" aria-label={title}>
      <span className="field-name">{title}</span>
      <div className="row wrap" style={{ columnGap: 18 }}>
        {names.map((name) => (
          <Checkbox
            key={name}
            checked={form.forecasters.includes(name)}
            onChange={(isIn) => set({ forecasters: toggled(form.forecasters, name, isIn) })}
          >
            <Forecaster name={name} />
          </Checkbox>
        ))}
        {names.length === 0 && (
          <Button onPress={() => go({ screen: 'settings', tab: 'forecasters' })}>Set up a model first</Button>
        )}
      </div>
    </div>
  );
}

function Ways({ form, set }: Part): ReactElement {
  const versions = useQuery(api.prompts.list.queryOptions()).data?.versions ?? [];
  const saved = versions.filter(({ savedAt }) => savedAt !== null).map(({ name, version }) => `${name}@${version}`);
  return (
    <div className="stack tight" role="group" aria-label="Beside the built-in prompt">
      <span className="field-name">Beside the built-in prompt</span>
      <div className="row wrap" style={{ columnGap: 18 }}>
        <Checkbox checked={form.rewordings} onChange={(rewordings) => set({ rewordings })}>
          Two rewordings
        </Checkbox>
        <Checkbox checked={form.bothWays} onChange={(bothWays) => set({ bothWays })}>
          Ask both ways
        </Checkbox>
        {saved.length > 0 && (
          <FilterMenu
            label="Your prompts"
            values={form.prompts}
            choices={choicesOf(saved)}
            onChange={(prompts) => set({ prompts })}
          />
        )}
      </div>
      <p className="muted small">
        Both ways also asks for the chance of NO, and averages the two. Each vote is a call for a plain YES or NO, and
        their share is the probability; 0 leaves voting out.
      </p>
    </div>
  );
}

function Fields({ form, set, judges }: Part & { judges: string[] }): ReactElement {
  const { kind } = form;
  const text = (
    field: 'name' | 'events' | 'seed' | 'votes' | 'cap',
    label: string,
    placeholder?: string,
  ): ReactElement => (
    <TextField
      label={label}
      placeholder={placeholder}
      value={form[field]}
      onChange={(value) => set({ [field]: value })}
    />
  );
  return (
    <div className="field-grid">
      {text('name', 'Name', 'Numbered, if empty')}
      {text('events', 'Events to sample')}
      {text('seed', 'Seed')}
      {text('cap', 'Spend at most, in dollars', 'No cap')}
      {kind === 'judge' && (
        <Select
          label="Judge"
          value={form.judge}
          choices={[['', 'Choose a model'], ...choicesOf(judges)]}
          onChange={(judge) => set({ judge })}
        />
      )}
      {(kind === 'context' || kind === 'elicitation') && (
        <Select
          label="Sample from"
          value={form.status}
          choices={[
            ['resolved', 'Resolved events'],
            ['open', 'Open events'],
          ]}
          onChange={(status) => set({ status })}
        />
      )}
      {kind === 'elicitation' && (
        <>
          <Select label="Shown" value={form.mode} choices={ASKED_MODES} onChange={(mode) => set({ mode })} />
          {text('votes', 'Votes')}
        </>
      )}
    </div>
  );
}

function Narrowing({ form, set }: Part): ReactElement {
  const { categories = [], venues = [] } = useQuery(api.events.facets.queryOptions()).data ?? {};
  return (
    <>
      <FilterMenu
        label="Category"
        values={form.categories}
        choices={choicesOf(categories)}
        onChange={(some) => set({ categories: some })}
      />
      <FilterMenu
        label="Venue"
        values={form.venues}
        choices={choicesOf(venues)}
        onChange={(some) => set({ venues: some })}
      />
    </>
  );
}

async function saveAndRun({ draft, isRun }: { draft: StudyDraft; isRun: boolean }): Promise<string> {
  const { name } = await client.studies.save(draft);
  if (isRun) await client.studies.start({ name, maxCostUsd: draft.maxCostUsd });
  return name;
}

export function StudyDialog({ onClose }: { onClose: () => void }): ReactElement {
  const [typed, setTyped] = useState(NEW_STUDY);
  const models = useQuery(api.forecasters.list.queryOptions()).data?.filter(({ retired }) => !retired) ?? [];
  const prompted = models.filter(({ settings }) => settings.provider !== 'prophet-agent').map(({ name }) => name);
  const everyone = useWorkspace()?.forecasterNames.filter((name) => name !== typed.judge) ?? [];
  const names = { context: models.map(({ name }) => name), elicitation: prompted, recall: prompted, judge: everyone }[
    typed.kind
  ];
  const form = { ...typed, forecasters: typed.forecasters.filter((name) => names.includes(name)) };
  const part = { form, set: (change: Partial<StudyForm>) => setTyped({ ...typed, ...change }) };
  const { draft, needs } = readForm(form);
  const estimate = useQuery(
    api.studies.estimate.queryOptions({ input: draft ?? skipToken, placeholderData: keepPreviousData }),
  );
  const save = useMutation({
    mutationFn: saveAndRun,
    meta: { showsOwnError: true },
    onSuccess(study) {
      go({ screen: 'experiments', tab: 'studies', id: study });
      onClose();
    },
  });
  const current = draft && !estimate.isError ? estimate.data : undefined;
  const isReady = current !== undefined && !estimate.isPlaceholderData && !save.isPending;
  return (
    <Dialog
      wide
      title="New study"
      onClose={onClose}
      error={save.error ?? estimate.error}
      aside={
        <Button isDisabled={!isReady} onPress={() => draft && save.mutate({ draft, isRun: false })}>
          Save for later
        </Button>
      }
      submit={{
        label: 'Run study',
        isDisabled: !isReady || current.problems.length > 0,
        onSubmit: () => draft && save.mutate({ draft, isRun: true }),
      }}
    >
      <div className="row">
        <Segmented
          label="Kind"
          value={form.kind}
          choices={KINDS.map((kind) => [kind, STUDY_WORDS[kind].title])}
          onChange={(kind) => part.set({ kind })}
        />
        <span className="muted">{STUDY_WORDS[form.kind].question}</span>
      </div>
      <Who {...part} names={names} />
      <Fields {...part} judges={prompted} />
      {form.kind === 'elicitation' && <Ways {...part} />}
      <div className="row">
        <span className="field-name">Only events of</span>
        <Narrowing {...part} />
      </div>
      {current ? (
        <Cost estimate={current} isOutdated={estimate.isPlaceholderData} />
      ) : (
        needs.length > 0 && <p className="muted">{needs.join(' ')}</p>
      )}
    </Dialog>
  );
}
